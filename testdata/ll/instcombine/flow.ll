; PASSES: instcombine
declare void @use(i64)

; The counter starts at 0 and cannot wrap, so it is never negative. It is still tested after its step.
define void @counter(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %half = sdiv i32 %i, 2
  %wide = sext i32 %half to i64
  call void @use(i64 %wide)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @kept_may_wrap(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  call void @use(i64 %wide)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @guarded(i32 noundef %x) {
entry:
  %low = and i32 %x, 1
  %even = icmp eq i32 %low, 0
  br i1 %even, label %exact, label %odd
exact:
  %half = sdiv i32 %x, 2
  ret i32 %half
odd:
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %unsigned, label %kept
unsigned:
  %rest = srem i32 %x, 8
  ret i32 %rest
kept:
  %quotient = sdiv i32 %x, 2
  ret i32 %quotient
}

; The guard speaks of this round's %next, and %i is the last round's.
define void @kept_earlier_round(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %guarded ]
  %next = load volatile i32, ptr %p
  %negative = icmp slt i32 %next, 0
  br i1 %negative, label %loop, label %guarded
guarded:
  %wide = sext i32 %i to i64
  call void @use(i64 %wide)
  br label %loop
}

define i32 @two_phis(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %a = phi i32 [ 0, %entry ], [ %x, %other ]
  %b = phi i32 [ %y, %entry ], [ 0, %other ]
  %r = or i32 %a, %b
  ret i32 %r
}

; %x may be poison, which is less defined than undef.
define i32 @kept_undef(i1 %c, i32 %x) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ %x, %other ]
  ret i32 %r
}

define i32 @weights_follow(i1 %c, i32 %x, i32 %y) {
  %not = xor i1 %c, true
  %r = select i1 %not, i32 %x, i32 %y, !prof !0
  br i1 %not, label %rare, label %likely, !prof !0
rare:
  ret i32 %r
likely:
  ret i32 0
}

!0 = !{!"branch_weights", i32 1, i32 99}
