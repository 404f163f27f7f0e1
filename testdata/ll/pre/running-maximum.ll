; The best value so far is one of the two that the round before loaded, unless a store may have changed it.

define i32 @by_pointer(ptr %first, ptr %end) {
entry:
  br label %loop
loop:
  %best = phi ptr [ %first, %entry ], [ %better, %loop ]
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %old = load i32, ptr %best
  %new = load i32, ptr %next
  %less = icmp slt i32 %old, %new
  %better = select i1 %less, ptr %next, ptr %best
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  %max = load i32, ptr %better
  ret i32 %max
}

define i32 @by_index(ptr %a, i32 %n) {
entry:
  br label %head
head:
  %best = phi i32 [ 0, %entry ], [ %better, %latch ]
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %wide = sext i32 %best to i64
  %best.at = getelementptr inbounds i32, ptr %a, i64 %wide
  %old = load i32, ptr %best.at
  %more = icmp slt i32 %i, %n
  br i1 %more, label %latch, label %exit
latch:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %new = load i32, ptr %at
  %less = icmp slt i32 %old, %new
  %better = select i1 %less, i32 %i, i32 %best
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret i32 %best
}

define ptr @with_a_store(ptr %first, ptr %end, ptr %out) {
entry:
  br label %loop
loop:
  %best = phi ptr [ %first, %entry ], [ %better, %loop ]
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %old = load i32, ptr %best
  store i32 0, ptr %out
  %new = load i32, ptr %next
  %less = icmp slt i32 %old, %new
  %better = select i1 %less, ptr %next, ptr %best
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %better
}
