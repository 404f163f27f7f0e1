; PASSES: constraint-elimination,indvars<exit-tests>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; i < n and n <= size decide the check, and the counter is sure to hit n.
define void @checked(i64 %n, i64 %size) {
entry:
  %some = icmp ne i64 %n, 0
  %fits = icmp ule i64 %n, %size
  %go = and i1 %some, %fits
  br i1 %go, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %ok ]
  %inside = icmp ult i64 %i, %size
  br i1 %inside, label %ok, label %bad
ok:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @use(i64 -1)
  br label %done
done:
  ret void
}

; Without a guard the first iteration may lie beyond n.
define void @unguarded(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %inside = icmp slt i64 %i, %n
  %z = zext i1 %inside to i64
  call void @use(i64 %z)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counter is not negative, and ends at 100.
define i64 @constant() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = srem i64 %i, 16
  call void @use(i64 %r)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

declare void @use(i64)
