; PASSES: loop-unroll-full
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; Three trips.
define i64 @short(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i64, ptr %p, i64 %i
  %v = load i64, ptr %at
  %t = add i64 %s, %v
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i64 %t
}

; Too many.
define i64 @long(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i64, ptr %p, i64 %i
  %v = load i64, ptr %at
  %t = add i64 %s, %v
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret i64 %t
}

; The hint forbids it.
define i64 @disabled(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i64, ptr %p, i64 %i
  %v = load i64, ptr %at
  %t = add i64 %s, %v
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 3
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i64 %t
}

; A pointer counts as well, and the other exit stays in each copy.
define ptr @find(ptr %p) {
entry:
  %end = getelementptr inbounds i32, ptr %p, i64 2
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %latch ]
  %v = load i32, ptr %at
  %found = icmp eq i32 %v, 7
  br i1 %found, label %done, label %latch
latch:
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %r = phi ptr [ %at, %loop ], [ null, %latch ]
  ret ptr %r
}

; A scope holds within one trip, so the copies lose it.
define void @scoped(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %from, !alias.scope !2
  store i8 %v, ptr %to, !noalias !2
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
