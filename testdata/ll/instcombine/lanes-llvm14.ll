; PASSES: instcombine

; Before LLVM 17 such a lane is undef, and that of %v may be poison.
define <4 x i32> @pick_is_not_poison(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  ret <4 x i32> %r
}
