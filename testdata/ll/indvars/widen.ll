; PASSES: indvars
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; The extension passes through the sum to the counter and the invariant.
define void @signed(ptr %p, i32 %base, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add nsw i32 %base, %i
  %wide = sext i32 %index to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The test shows that a counter without flags cannot wrap.
define void @no_flags(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; This counter may wrap.
define void @wraps(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; So may this sum.
define void @sum_wraps(ptr %p, i32 %base, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add i32 %base, %i
  %wide = sext i32 %index to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
