; Each loop has a closed form once the one inside it has gone.
; PASSES: loop-deletion
; EXPECT @count /phi/ == 0
define i32 @count(i32 %n) {
entry:
  br label %l0
l0:
  %i0 = phi i32 [ 0, %entry ], [ %n0, %e0 ]
  %x0 = phi i32 [ 0, %entry ], [ %y, %e0 ]
  br label %l1
l1:
  %i1 = phi i32 [ 0, %l0 ], [ %n1, %e1 ]
  %x1 = phi i32 [ %x0, %l0 ], [ %y, %e1 ]
  br label %l2
l2:
  %i2 = phi i32 [ 0, %l1 ], [ %n2, %e2 ]
  %x2 = phi i32 [ %x1, %l1 ], [ %y, %e2 ]
  br label %e2
e2:
  %y = add i32 %x2, 1
  %n2 = add nsw i32 %i2, 1
  %c2 = icmp slt i32 %n2, %n
  br i1 %c2, label %l2, label %e1
e1:
  %n1 = add nsw i32 %i1, 1
  %c1 = icmp slt i32 %n1, %n
  br i1 %c1, label %l1, label %e0
e0:
  %n0 = add nsw i32 %i0, 1
  %c0 = icmp slt i32 %n0, %n
  br i1 %c0, label %l0, label %done
done:
  ret i32 %y
}

define i32 @main() {
  %a = call i32 @count(i32 3)
  %b = call i32 @count(i32 -2)
  %sum = add i32 %a, %b
  %wrong = sub i32 %sum, 28
  ret i32 %wrong
}
