; A vector or a struct is put together member by member, and a wide integer from its halves.

define <2 x float> @lanes(ptr %p, float %x, float %y) {
  %q = getelementptr i8, ptr %p, i64 4
  store float %x, ptr %p
  store float %y, ptr %q
  %v = load <2 x float>, ptr %p
  ret <2 x float> %v
}

define { ptr, i64 } @fields(ptr %p, ptr %x) {
  %q = getelementptr i8, ptr %p, i64 8
  store ptr %x, ptr %p
  store i64 7, ptr %q
  %v = load { ptr, i64 }, ptr %p
  ret { ptr, i64 } %v
}

define i128 @halves(ptr %p, i64 %x, i64 %y) {
  %q = getelementptr i8, ptr %p, i64 8
  store i64 %x, ptr %p
  store i64 %y, ptr %q
  %v = load i128, ptr %p
  ret i128 %v
}
