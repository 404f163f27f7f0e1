; PASSES: indvars

declare void @use(i8)

; The facts of the inner loop name %previous, which the outer loop's turn has replaced.
define void @laggard_bounds_an_inner_counter(i8 %n) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %previous = phi i8 [ -1, %entry ], [ %i, %latch ]
  br label %inner
inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %body ]
  %inside = icmp slt i8 %j, %previous
  br i1 %inside, label %body, label %latch
body:
  call void @use(i8 %j)
  %j.next = add i8 %j, 1
  br label %inner
latch:
  %i.next = add nuw nsw i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %outer, label %exit
exit:
  ret void
}
