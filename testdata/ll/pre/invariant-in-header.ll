; The division and the call are known on the back edge, so they move to the edge that enters the loop.

declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)

define i32 @f(ptr %p, i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = sdiv i32 %a, %b
  %k = call i32 @peek(ptr %p)
  %step = add i32 %q, %k
  %more = add i32 %sum, %step
  %again = icmp slt i32 %more, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}
