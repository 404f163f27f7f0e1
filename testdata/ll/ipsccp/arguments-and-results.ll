; PASSES: deadargelim,function-attrs,ipsccp,gvn
; Every call passes 8 for %k, and nothing uses %spare. @cell stays an argument, as @scale is said to touch only those.

@cell = global i32 0

define internal i32 @scale(i32 noundef %x, i32 noundef %k, i32 noundef %spare, ptr %out) {
  %r = mul i32 %x, %k
  store i32 %r, ptr %out
  ret i32 0
}

define i32 @main() {
  %a = call i32 @scale(i32 noundef 1, i32 noundef 8, i32 noundef 3, ptr @cell)
  %b = call i32 @scale(i32 noundef 2, i32 noundef 8, i32 noundef 4, ptr @cell)
  %v = load i32, ptr @cell
  %wrong = sub i32 %v, 16
  %status = or i32 %wrong, %b
  ret i32 %status
}
