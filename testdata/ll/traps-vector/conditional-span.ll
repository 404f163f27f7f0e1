; PASSES: loop-vectorize
; EXPECT @shift /masked.store/ == 1
; EXPECT @shift /icmp ult i64 .*, [0-9]{18,}$/ == 2
; The accesses of a branch need not stay in their object in the iterations that skip it. So the bytes that they span
; may wrap round to a few, here with 2^62 + 1 iterations, and the check of their overlap must not pass for that.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @shift(ptr %to, ptr %from, i64 %few, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %early = icmp ult i64 %i, %few
  br i1 %early, label %copy, label %latch
copy:
  %p = getelementptr i32, ptr %from, i64 %i
  %x = load i32, ptr %p
  %wide = zext i32 %x to i64
  %q = getelementptr i64, ptr %to, i64 %i
  store i64 %wide, ptr %q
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
