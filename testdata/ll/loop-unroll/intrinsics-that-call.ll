; PASSES: loop-unroll
; llvm.sin becomes a call of the C library, beside which the test of the loop costs nothing.
; EXPECT @sine /@llvm.sin/ == 1
; EXPECT @root /@llvm.sqrt/ == 5

declare double @llvm.sin.f64(double)
declare double @llvm.sqrt.f64(double)

define void @sine(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr double, ptr %p, i64 %i
  %x = load double, ptr %a
  %y = call double @llvm.sin.f64(double %x)
  store double %y, ptr %a
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @root(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr double, ptr %p, i64 %i
  %x = load double, ptr %a
  %y = call double @llvm.sqrt.f64(double %x)
  store double %y, ptr %a
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
