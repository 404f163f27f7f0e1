; PASSES: loop-vectorize
; EXPECT @same /masked.store/ == 0
; EXPECT @same /store <2 x i64>/ == 2
; EXPECT @mixed /masked.store/ == 1
; A conditional store may write back what it finds in the lanes that skip it, if each iteration stores its type there.
; Bytes of another type may not survive that: a pointer that is copied as an integer loses what it may access.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @same(ptr noalias %to, ptr %from, i64 %other) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i64, ptr %from, i64 %i
  %x = load i64, ptr %p
  %q = getelementptr i64, ptr %to, i64 %i
  store i64 %other, ptr %q
  %none = icmp eq i64 %x, 0
  br i1 %none, label %latch, label %some
some:
  store i64 %x, ptr %q
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 64
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @mixed(ptr noalias %to, ptr %from, ptr %other) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i64, ptr %from, i64 %i
  %x = load i64, ptr %p
  %q = getelementptr i64, ptr %to, i64 %i
  store ptr %other, ptr %q
  %none = icmp eq i64 %x, 0
  br i1 %none, label %latch, label %some
some:
  store i64 %x, ptr %q
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 64
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
