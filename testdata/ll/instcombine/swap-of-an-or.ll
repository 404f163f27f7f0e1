; The source of a byte swap may itself be an or.
; PASSES: instcombine
; EXPECT @swap /@llvm.bswap.i32/ == 1
; EXPECT @swap / or / == 1
define i32 @swap(i32 %a, i32 %b) {
  %x = or i32 %a, %b
  %first = lshr i32 %x, 24
  %high = and i32 %x, 16711680
  %second = lshr i32 %high, 8
  %low = and i32 %x, 65280
  %third = shl i32 %low, 8
  %fourth = shl i32 %x, 24
  %two = or i32 %first, %second
  %three = or i32 %two, %third
  %all = or i32 %three, %fourth
  ret i32 %all
}
