; PASSES: licm

declare i1 @more()
declare void @use(i32)

; %a and %b are a cycle that is no loop. A freeze there could give each call another number.
define void @freeze_stays_out_of_a_cycle(i32 %start, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %frozen = freeze i32 %i
  %next = add i32 %i, 1
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  br i1 %c, label %a, label %b
a:
  call void @use(i32 %frozen)
  br label %b
b:
  br label %a
}
