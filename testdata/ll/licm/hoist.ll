; PASSES: licm
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; The load, and the division that is sure to run, leave.
define void @certain(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %q
  %d = sdiv i64 %n, %k
  %at = getelementptr i64, ptr %p, i64 %i
  store i64 %d, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The store may change what is loaded.
define void @clobbered(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %q
  %at = getelementptr i64, ptr %p, i64 %i
  store i64 %k, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; After a call that may not return, only what cannot trap leaves.
define void @uncertain(ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @look(i64 %i)
  %k = load i64, ptr %q
  %g = load i64, ptr @total, !noundef !{}
  %m = mul i64 %g, %n
  %d = sdiv i64 %m, %n
  %s = add i64 %d, %k
  call void @look(i64 %s)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only the last product is needed.
define i64 @sink(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @look(i64 %i)
  %square = mul i64 %i, %i
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %square
}

; The second limit may be poison where the first ends the loop, so it is frozen.
define void @two_limits(i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %a = icmp slt i64 %next, %n
  %b = icmp sgt i64 %m, %next
  %more = select i1 %a, i1 %b, i1 false
  br i1 %more, label %loop, label %done
done:
  ret void
}

@total = global i64 0
declare void @look(i64) memory(none)
