; PASSES: loop-vectorize
; A counter that steps over the latch's limit goes on to the other exit.
; EXPECT @count /br .*!llvm.loop/ == 2
target triple = "x86_64-unknown-linux-gnu"

define i32 @count(i64 %odd, i64 %most) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %goes = icmp slt i64 %i, %most
  br i1 %goes, label %latch, label %early
latch:
  %next = add nsw i64 %i, 2
  %more = icmp ne i64 %next, %odd
  br i1 %more, label %loop, label %late, !llvm.loop !0
early:
  ret i32 0
late:
  ret i32 1
}

define i32 @main() {
  %r = call i32 @count(i64 9, i64 20)
  ret i32 %r
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
