; PASSES: instcombine
define i32 @swapped(i32 %x) {
  %a = lshr i32 %x, 24
  %b0 = lshr i32 %x, 8
  %b = and i32 %b0, 65280
  %c0 = shl i32 %x, 8
  %c = and i32 %c0, 16711680
  %d = shl i32 %x, 24
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  %r = or i32 %abc, %d
  ret i32 %r
}

define i32 @swapped_by_halves(i32 %x) {
  %up = shl i32 %x, 16
  %down = lshr i32 %x, 16
  %y = or i32 %up, %down
  %odd = and i32 %y, -16711936
  %even = and i32 %y, 16711935
  %a = lshr i32 %odd, 8
  %b = shl i32 %even, 8
  %r = or i32 %a, %b
  ret i32 %r
}

define i64 @rebuilt_without_padding(i64 %x) {
  %tag = trunc i64 %x to i8
  %high = lshr i64 %x, 32
  %field = trunc i64 %high to i32
  %a = zext i8 %tag to i64
  %b0 = zext i32 %field to i64
  %b = shl i64 %b0, 32
  %r = or i64 %a, %b
  ret i64 %r
}

define i16 @kept_two_sources(i16 %x, i16 %y) {
  %a = lshr i16 %x, 8
  %b = shl i16 %y, 8
  %r = or i16 %a, %b
  ret i16 %r
}

define i32 @kept_overlap(i32 %x) {
  %a = lshr i32 %x, 8
  %b = shl i32 %x, 8
  %r = or i32 %a, %b
  ret i32 %r
}
