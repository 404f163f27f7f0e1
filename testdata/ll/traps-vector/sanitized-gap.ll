; PASSES: loop-vectorize
; EXPECT @firsts /load <4 x i32>/ == 0
; Another thread may write the second members, and the sanitizer would report a race.
target triple = "x86_64-unknown-linux-gnu"

define void @firsts(ptr noalias %to, ptr %pairs) sanitize_thread {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr [2 x i32], ptr %pairs, i64 %i
  %x = load i32, ptr %p
  %q = getelementptr i32, ptr %to, i64 %i
  store i32 %x, ptr %q
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 64
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
