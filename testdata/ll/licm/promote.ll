; PASSES: licm
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; The cell is loaded once and stored once.
define void @always(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The program may never store, so a store at the exit could race. Only the load goes.
define void @sometimes(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No other thread knows a private slot.
define i64 @private(i64 %n) {
entry:
  %slot = alloca i64
  store i64 0, ptr %slot
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i64, ptr %slot
  %w = add i64 %v, %i
  store i64 %w, ptr %slot
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i64, ptr %slot
  ret i64 %r
}

; The caller sees the cell if the call throws.
define void @throws(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  call void @may_throw() memory(none)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Another pointer may read the cell.
define void @read(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  %at = getelementptr i64, ptr %p, i64 %i
  %x = load i64, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Another pointer may write it.
define void @written(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  %at = getelementptr i64, ptr %p, i64 %i
  store i64 0, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

@total = global i64 0
declare void @may_throw()
