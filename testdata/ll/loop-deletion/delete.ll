; PASSES: loop-deletion
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; The last value of the counter is computed.
define i64 @counted(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

; The sum is needed, and has a closed form.
define i64 @needed(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %t, %loop ]
  %t = add i64 %s, %i
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %t
}

; A volatile load is an effect.
define void @effect(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i8, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The list may be a ring.
define void @endless(ptr %list) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %list, %entry ], [ %q, %loop ]
  %q = load ptr, ptr %p
  %more = icmp ne ptr %q, null
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Here that would be undefined.
define void @must_end(ptr %list) mustprogress {
entry:
  br label %loop
loop:
  %p = phi ptr [ %list, %entry ], [ %q, %loop ]
  %q = load ptr, ptr %p
  %more = icmp ne ptr %q, null
  br i1 %more, label %loop, label %done
done:
  ret void
}
