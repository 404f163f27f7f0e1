; PASSES: loop-vectorize
; Two pointers differ in each iteration, but one is what the other was in the iteration before.
target triple = "x86_64-unknown-linux-gnu"

@a = global [8 x i32] zeroinitializer
@b = global [8 x i32] zeroinitializer

define void @swap(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %odd = trunc i32 %i to i1
  %from = select i1 %odd, ptr @a, ptr @b
  %to = select i1 %odd, ptr @b, ptr @a
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  store i32 %y, ptr %to
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define i32 @main() {
  call void @swap(i32 4)
  %x = load i32, ptr @b
  %r = sub i32 %x, 4
  ret i32 %r
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
