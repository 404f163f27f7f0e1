; PASSES: default<O2>
; The limit from + 1000 is poison for INT_MAX, which is harmless since the loop leaves before testing it.
; So "counter < limit" says nothing in the first round, and the check for INT_MAX must stay.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@seen = global i32 0
@verbose = global i32 0
@big = global i32 2147483647

define i32 @scan(i32 %from) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %step ]
  %flag = load volatile i32, ptr @verbose
  %loud = icmp ne i32 %flag, 0
  br i1 %loud, label %log, label %check
log:
  store volatile i32 %i, ptr @seen
  br label %check
check:
  %last = icmp eq i32 %i, 2147483647
  br i1 %last, label %overflow, label %step
step:
  %next = add nsw i32 %i, 1
  %limit = add nsw i32 %from, 1000
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done
overflow:
  ret i32 -1
done:
  ret i32 %next
}

define i32 @main() {
  %from = load volatile i32, ptr @big
  %got = call i32 @scan(i32 %from)
  %bad = icmp ne i32 %got, -1
  %status = zext i1 %bad to i32
  ret i32 %status
}
