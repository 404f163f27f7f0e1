; PASSES: loop-vectorize
; EXPECT @keep /masked.store/ == 0
; The output must be one that --downgrade can write.
target triple = "x86_64-unknown-linux-gnu"

define void @keep(ptr noalias %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr ptr, ptr %from, i64 %i
  %x = load ptr, ptr %p
  %none = icmp eq ptr %x, null
  br i1 %none, label %latch, label %some
some:
  %q = getelementptr ptr, ptr %to, i64 %i
  store ptr %x, ptr %q
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
