; PASSES: loop-unroll-full,loop-unroll

declare void @use(i1)
declare void @fail() noreturn

; If %x is poison, so is the compare, and the call must still see the way that the branch takes.
define void @frozen_compare_decides_nothing(i32 %x) {
entry:
  %last = add i32 %x, 1
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %last
  %frozen = freeze i1 %more
  call void @use(i1 %frozen)
  br i1 %frozen, label %loop, label %exit
exit:
  ret void
}

define void @frozen_constant_decides() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, 1
  %frozen = freeze i1 %more
  call void @use(i1 %frozen)
  br i1 %frozen, label %loop, label %exit
exit:
  ret void
}

; %previous is poison at first if %start is 0, but is only checked from the second iteration on.
; So the count of the checks that pass may not depend on %before.
define void @poison_start_of_a_laggard(i32 %start, i32 %n, i32 %size) {
entry:
  %before = sub nuw i32 %start, 1
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %latch ]
  %previous = phi i32 [ %before, %entry ], [ %i, %latch ]
  %first = icmp eq i32 %i, %start
  br i1 %first, label %latch, label %check
check:
  %inside = icmp slt i32 %previous, %size
  br i1 %inside, label %latch, label %failed
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
failed:
  call void @fail()
  unreachable
exit:
  ret void
}
