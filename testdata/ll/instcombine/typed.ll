; PASSES: instcombine
; LLVM: 14
define i16* @casts(i32* %p) {
  %a = bitcast i32* %p to i8*
  %b = bitcast i8* %a to i16*
  ret i16* %b
}

; LLVM 14 has no nneg.
define i64 @no_new_flags(i32 %x) {
  %half = lshr i32 %x, 1
  %r = sext i32 %half to i64
  ret i64 %r
}

define i32 @declares(i32 %x, i32 %y) {
  %c = icmp slt i32 %x, %y
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}
