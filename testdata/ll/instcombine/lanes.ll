; PASSES: instcombine

define <4 x i32> @identity(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %r = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 4, i32 poison, i32 6, i32 7>
  ret <4 x i32> %r
}

define <4 x i32> @undef_lane_is_not_poison(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %r = shufflevector <4 x i32> %v, <4 x i32> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
  ret <4 x i32> %r
}

define <4 x i32> @reverse_twice(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <4 x i32> @reverse_of_splat(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %one = insertelement <4 x i32> poison, i32 %s, i32 0
  %a = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <4 x i32> @splat_of_reverse(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 1, i32 1, i32 poison, i32 1>
  ret <4 x i32> %r
}

define <2 x i32> @half_of_interleaved(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 6, i32 1, i32 7>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i32> %r
}

define <4 x i32> @harder_mask_stays(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define i32 @extract_of_splat(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %one = insertelement <4 x i32> poison, i32 %s, i32 0
  %a = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = extractelement <4 x i32> %a, i32 %s
  ret i32 %r
}

define i32 @extract_of_shuffle(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 6, i32 1, i32 7>
  %b = insertelement <4 x i32> %a, i32 %s, i32 0
  %r = extractelement <4 x i32> %b, i32 1
  ret i32 %r
}

define i32 @extract_of_insert(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = insertelement <4 x i32> %v, i32 %s, i32 3
  %b = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = extractelement <4 x i32> %b, i32 0
  ret i32 %r
}

define i32 @extract_past_unknown_insert_stays(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = insertelement <4 x i32> %v, i32 7, i32 %s
  %r = extractelement <4 x i32> %a, i32 0
  ret i32 %r
}

define <4 x i32> @inserts(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %x = extractelement <4 x i32> %v, i32 3
  %y = extractelement <4 x i32> %w, i32 0
  %a = insertelement <4 x i32> poison, i32 %x, i32 0
  %r = insertelement <4 x i32> %a, i32 %y, i32 2
  ret <4 x i32> %r
}

define <4 x i32> @inserts_into_vector(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %x = extractelement <4 x i32> %w, i32 3
  %y = extractelement <4 x i32> %w, i32 0
  %a = insertelement <4 x i32> %v, i32 %x, i32 0
  %r = insertelement <4 x i32> %a, i32 %y, i32 2
  ret <4 x i32> %r
}

define <4 x i32> @inserts_rebuild(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %x0 = extractelement <4 x i32> %v, i32 0
  %x1 = extractelement <4 x i32> %v, i32 1
  %x2 = extractelement <4 x i32> %v, i32 2
  %x3 = extractelement <4 x i32> %v, i32 3
  %a = insertelement <4 x i32> poison, i32 %x0, i32 0
  %b = insertelement <4 x i32> %a, i32 %x1, i32 1
  %c = insertelement <4 x i32> %b, i32 %x2, i32 2
  %r = insertelement <4 x i32> %c, i32 %x3, i32 3
  ret <4 x i32> %r
}

define <4 x i32> @three_sources_stay(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %x = extractelement <4 x i32> %v, i32 3
  %y = extractelement <4 x i32> %w, i32 0
  %a = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %x, i32 0
  %r = insertelement <4 x i32> %a, i32 %y, i32 2
  ret <4 x i32> %r
}

define <4 x i32> @constants(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shufflevector <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 9, i32 9, i32 9, i32 9>, <4 x i32> <i32 3, i32 4, i32 1, i32 0>
  %b = mul <4 x i32> %a, <i32 2, i32 2, i32 2, i32 2>
  %c = icmp ult <4 x i32> %b, <i32 5, i32 5, i32 5, i32 5>
  %r = select <4 x i1> %c, <4 x i32> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define <4 x i32> @identities(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = mul <4 x i32> %v, <i32 1, i32 1, i32 1, i32 1>
  %b = and <4 x i32> %a, <i32 -1, i32 -1, i32 -1, i32 -1>
  %c = shl <4 x i32> %b, <i32 0, i32 0, i32 0, i32 0>
  %d = add <4 x i32> %c, <i32 5, i32 5, i32 5, i32 5>
  %r = add <4 x i32> %d, <i32 -5, i32 -5, i32 -5, i32 -5>
  ret <4 x i32> %r
}

define <4 x i32> @add_chain(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = add nuw nsw <4 x i32> %v, <i32 3, i32 3, i32 3, i32 3>
  %r = add nsw <4 x i32> %a, <i32 4, i32 4, i32 4, i32 4>
  ret <4 x i32> %r
}

define <4 x i32> @add_chain_wraps(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = add nsw <4 x i32> %v, <i32 2147483647, i32 2147483647, i32 2147483647, i32 2147483647>
  %b = add nsw <4 x i32> %a, <i32 4, i32 4, i32 4, i32 4>
  %r = sub nsw <4 x i32> %b, <i32 1, i32 1, i32 1, i32 1>
  ret <4 x i32> %r
}

define <4 x i32> @poison_lane_is_no_splat(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = add <4 x i32> %v, <i32 3, i32 poison, i32 3, i32 3>
  %r = add <4 x i32> %a, <i32 4, i32 4, i32 4, i32 4>
  ret <4 x i32> %r
}

define <4 x i32> @multiply_chain(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = mul nsw <4 x i32> %v, <i32 4, i32 4, i32 4, i32 4>
  %r = shl nsw <4 x i32> %a, <i32 29, i32 29, i32 29, i32 29>
  ret <4 x i32> %r
}

define <4 x i32> @shift_chain(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = ashr <4 x i32> %v, <i32 20, i32 20, i32 20, i32 20>
  %r = ashr exact <4 x i32> %a, <i32 20, i32 20, i32 20, i32 20>
  ret <4 x i32> %r
}

define <4 x i32> @shift_back(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %a = shl <4 x i32> %v, <i32 8, i32 8, i32 8, i32 8>
  %b = lshr <4 x i32> %a, <i32 8, i32 8, i32 8, i32 8>
  %r = and <4 x i32> %b, <i32 -256, i32 -256, i32 -256, i32 -256>
  ret <4 x i32> %r
}

define <4 x i32> @select_on_not(<4 x i32> %v, <4 x i32> %w, i32 %s) {
  %c = icmp ult <4 x i32> %v, %w
  %n = xor <4 x i1> %c, <i1 true, i1 true, i1 true, i1 true>
  %r = select <4 x i1> %n, <4 x i32> %v, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define <2 x float> @float_identities(<2 x float> %v) {
  %a = fmul <2 x float> %v, <float 1.0, float 1.0>
  %b = fadd <2 x float> %a, <float -0.0, float -0.0>
  %r = fadd <2 x float> %b, <float 0.0, float 0.0>
  ret <2 x float> %r
}

; This shows that the module is of a release in which poison in a mask gives poison.
declare void @recent(float nofpclass(nan))
