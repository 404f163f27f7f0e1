; A remainder keeps the sign of its dividend, so a generator that starts at or above zero stays there.
; PASSES: instcombine
; EXPECT @from_one /srem/ == 0
; EXPECT @from_anywhere /srem/ == 1
; EXPECT @may_wrap /srem/ == 1
; EXPECT @from_below_zero /srem/ == 1
; EXPECT @from_below_zero /ret i1 true/ == 1
; EXPECT @in_a_nest /srem/ == 0
; EXPECT @in_a_nest_from_below_zero /srem/ == 1
declare i1 @more(i32)

define void @from_one(i32 %seed) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %product = mul nsw i32 %x, 3125
  %next = srem i32 %product, 1000003
  %again = call i1 @more(i32 %next)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @from_anywhere(i32 %seed) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %seed, %entry ], [ %next, %loop ]
  %product = mul nsw i32 %x, 3125
  %next = srem i32 %product, 1000003
  %again = call i1 @more(i32 %next)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @may_wrap(i32 %seed) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %product = mul i32 %x, 3125
  %next = srem i32 %product, 1000003
  %again = call i1 @more(i32 %next)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Its sign is unknown, but it stays below the divisor.
define i1 @from_below_zero() {
entry:
  br label %loop
loop:
  %x = phi i32 [ -1, %entry ], [ %next, %loop ]
  %product = mul nsw i32 %x, 3
  %next = srem i32 %product, 10
  %again = call i1 @more(i32 %next)
  br i1 %again, label %loop, label %done
done:
  %small = icmp slt i32 %x, 10
  ret i1 %small
}

define void @in_a_nest() {
entry:
  br label %outer
outer:
  %first = phi i32 [ 1, %entry ], [ %next, %row ]
  br label %loop
loop:
  %x = phi i32 [ %first, %outer ], [ %next, %loop ]
  %product = mul nsw i32 %x, 3125
  %next = srem i32 %product, 1000003
  %again = call i1 @more(i32 %next)
  br i1 %again, label %loop, label %row
row:
  %rows = call i1 @more(i32 0)
  br i1 %rows, label %outer, label %done
done:
  ret void
}

define void @in_a_nest_from_below_zero() {
entry:
  br label %outer
outer:
  %first = phi i32 [ -1, %entry ], [ %next, %row ]
  br label %loop
loop:
  %x = phi i32 [ %first, %outer ], [ %next, %loop ]
  %product = mul nsw i32 %x, 3125
  %next = srem i32 %product, 1000003
  %again = call i1 @more(i32 %next)
  br i1 %again, label %loop, label %row
row:
  %rows = call i1 @more(i32 0)
  br i1 %rows, label %outer, label %done
done:
  ret void
}
