; PASSES: simple-loop-unswitch

; A branch that stays in the loop.
define void @kernel(ptr %p, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  br i1 %c, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One operand of an and, which may be poison where the other is false.
define void @lazy_and(ptr %p, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  %negative = icmp slt i32 %x4, 0
  %both = select i1 %negative, i1 %c, i1 false
  br i1 %both, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One operand of an or.
define void @or(ptr %p, i64 %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  %negative = icmp slt i32 %x4, 0
  %either = or i1 %c, %negative
  br i1 %either, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Four versions.
define void @two_conditions(ptr %p, i64 %n, i1 noundef %c, i1 noundef %d) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  br i1 %d, label %on.d, label %after.d
on.d:
  store volatile i32 0, ptr %p
  br label %after.d
after.d:
  br i1 %c, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Thirty-two versions would be too many.
define void @many_conditions(ptr %p, i64 %n, i1 %c, i1 %d, i1 %e, i1 %f, i1 %g) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  br i1 %d, label %on.d, label %after.d
on.d:
  store volatile i32 0, ptr %p
  br label %after.d
after.d:
  br i1 %e, label %on.e, label %after.e
on.e:
  store volatile i32 1, ptr %p
  br label %after.e
after.e:
  br i1 %f, label %on.f, label %after.f
on.f:
  store volatile i32 2, ptr %p
  br label %after.f
after.f:
  br i1 %g, label %on.g, label %after.g
on.g:
  store volatile i32 3, ptr %p
  br label %after.g
after.g:
  br i1 %c, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Beside a call, the branch costs too little.
define void @with_call(ptr %p, i64 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  call void @g()
  br i1 %c, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; No growth.
define void @small(ptr %p, i64 %n, i1 %c) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %x1 = mul i32 %x, %x
  %x2 = mul i32 %x1, %x
  %x3 = mul i32 %x2, %x
  %x4 = mul i32 %x3, %x
  br i1 %c, label %then, label %latch
then:
  store i32 %x4, ptr %a
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A version for each way of a switch, one of which is no loop.
define i8 @modes(i8 %mode, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %x = phi i8 [ %mode, %entry ], [ %y, %latch ]
  switch i8 %mode, label %latch [
    i8 1, label %add
    i8 2, label %exit
    i8 3, label %add
  ]
add:
  %sum = add i8 %x, %mode
  br label %latch
latch:
  %y = phi i8 [ %i, %loop ], [ %sum, %add ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i8 [ %i, %loop ], [ %y, %latch ]
  ret i8 %r
}

declare void @g()
