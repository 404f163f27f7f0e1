; PASSES: instcombine
%view = type { ptr, [2 x i64] }

define i64 @nested(%view %v, i64 %rows, ptr %data) {
  %a = insertvalue %view %v, i64 %rows, 1, 0
  %b = insertvalue %view %a, ptr %data, 0
  %shape = extractvalue %view %b, 1
  %inserted = extractvalue [2 x i64] %shape, 0
  %original = extractvalue [2 x i64] %shape, 1
  %r = mul i64 %inserted, %original
  ret i64 %r
}

define i64 @inside_the_part(%view %v, [2 x i64] %shape) {
  %a = insertvalue %view %v, [2 x i64] %shape, 1
  %r = extractvalue %view %a, 1, 1
  ret i64 %r
}

define %view @overwritten(%view %v, ptr %old, ptr %new, i64 %n) {
  %a = insertvalue %view %v, ptr %old, 0
  %b = insertvalue %view %a, i64 %n, 1, 1
  %r = insertvalue %view %b, ptr %new, 0
  ret %view %r
}
