; PASSES: simplifycfg
; Cheap arms become selects, and conditions on one value with a common successor are joined.

define i32 @triangle(i1 %c, i32 %x) {
entry:
  br i1 %c, label %more, label %join
more:
  %y = add nsw i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %y, %more ], [ %x, %entry ]
  ret i32 %r
}

define i32 @nested_returns(i32 %x) {
entry:
  %low = icmp slt i32 %x, 0
  br i1 %low, label %minus, label %rest
minus:
  ret i32 -1
rest:
  %high = icmp sgt i32 %x, 0
  %not = xor i1 %high, true
  br i1 %not, label %zero, label %plus
zero:
  ret i32 0
plus:
  ret i32 1
}

define i32 @division_stays(i32 %x, i32 %y) {
entry:
  %c = icmp ne i32 %y, 0
  br i1 %c, label %divide, label %join
divide:
  %q = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %q, %divide ], [ 0, %entry ]
  ret i32 %r
}

define i32 @rare_arm_stays(i1 %c, i32 %x) {
entry:
  br i1 %c, label %more, label %join, !prof !0
more:
  %y = mul i32 %x, %x
  br label %join
join:
  %r = phi i32 [ %y, %more ], [ %x, %entry ]
  ret i32 %r
}

; The second compare may be poison where the first fails, so "and" would be wrong.
define void @both(i32 %x) {
entry:
  %small = icmp slt i32 %x, 100
  br i1 %small, label %second, label %done
second:
  %next = add nsw i32 %x, 1
  %outside = icmp slt i32 %next, 10
  br i1 %outside, label %done, label %work
work:
  call void @effect()
  br label %done
done:
  ret void
}

declare void @effect()

!0 = !{!"branch_weights", i32 1, i32 2000}
