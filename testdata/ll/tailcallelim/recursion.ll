; PASSES: tailcallelim
; Self recursion becomes a loop, also where the result is still to be added to.

define i32 @gcd(i32 %a, i32 %b) {
entry:
  %end = icmp eq i32 %b, 0
  br i1 %end, label %done, label %again
again:
  %rest = urem i32 %a, %b
  %r = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %r
done:
  ret i32 %a
}

define i32 @fib(i32 %n) {
entry:
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %again
again:
  %n1 = add nsw i32 %n, -1
  %a = call i32 @fib(i32 %n1)
  %n2 = add nsw i32 %n, -2
  %b = call i32 @fib(i32 %n2)
  %sum = add nsw i32 %a, %b
  br label %done
done:
  %r = phi i32 [ %n, %entry ], [ %sum, %again ]
  ret i32 %r
}

; Each call reads the slot of the one before, so they cannot share a frame.
define i32 @linked(i32 %n, ptr %outer) {
entry:
  %slot = alloca i32
  store i32 %n, ptr %slot
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %again
again:
  %less = add i32 %n, -1
  %r = call i32 @linked(i32 %less, ptr %slot)
  ret i32 %r
done:
  %v = load i32, ptr %outer
  ret i32 %v
}

define i32 @main() {
  %g = call i32 @gcd(i32 84, i32 36)
  %f = call i32 @fib(i32 10)
  %l = call i32 @linked(i32 3, ptr null)
  %gf = mul i32 %g, %f
  %all = add i32 %gf, %l
  %wrong = icmp ne i32 %all, 661
  %status = zext i1 %wrong to i32
  ret i32 %status
}
