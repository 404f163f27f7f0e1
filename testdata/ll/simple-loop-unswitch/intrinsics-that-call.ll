; PASSES: simple-loop-unswitch
; An intrinsic that becomes a call of the C library counts as a call, so its loop is not worth a copy.
; EXPECT @sine /@llvm.sin/ == 1
; EXPECT @unknown_length /@llvm.memset/ == 1
; EXPECT @root /@llvm.sqrt/ == 2
; EXPECT @known_length /@llvm.memset/ == 2

declare double @llvm.sin.f64(double)
declare double @llvm.sqrt.f64(double)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @sine(ptr %p, ptr %q, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr double, ptr %p, i64 %i
  %x = load double, ptr %a
  %x1 = fmul double %x, %x
  %x2 = fmul double %x1, %x
  %x3 = fmul double %x2, %x
  %x4 = fmul double %x3, %x
  %y = call double @llvm.sin.f64(double %x)
  store double %y, ptr %q
  br i1 %c, label %then, label %latch
then:
  store double %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @unknown_length(ptr %p, ptr %q, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr double, ptr %p, i64 %i
  %x = load double, ptr %a
  %x1 = fmul double %x, %x
  %x2 = fmul double %x1, %x
  %x3 = fmul double %x2, %x
  %x4 = fmul double %x3, %x
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %i, i1 false)
  br i1 %c, label %then, label %latch
then:
  store double %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @root(ptr %p, ptr %q, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr double, ptr %p, i64 %i
  %x = load double, ptr %a
  %x1 = fmul double %x, %x
  %x2 = fmul double %x1, %x
  %x3 = fmul double %x2, %x
  %x4 = fmul double %x3, %x
  %y = call double @llvm.sqrt.f64(double %x)
  store double %y, ptr %q
  br i1 %c, label %then, label %latch
then:
  store double %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @known_length(ptr %p, ptr %q, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr double, ptr %p, i64 %i
  %x = load double, ptr %a
  %x1 = fmul double %x, %x
  %x2 = fmul double %x1, %x
  %x3 = fmul double %x2, %x
  %x4 = fmul double %x3, %x
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 16, i1 false)
  br i1 %c, label %then, label %latch
then:
  store double %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
