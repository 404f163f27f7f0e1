; PASSES: function-attrs,deadargelim,gvn
; A call with a new signature is still known to touch no memory.
; EXPECT @f /call i32 @square\(i32 %x\)/ == 1

define internal i32 @square(i32 %x, i32 %unused) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @f(i32 %x) {
  %a = call i32 @square(i32 %x, i32 1)
  %b = call i32 @square(i32 %x, i32 2)
  %sum = add i32 %a, %b
  ret i32 %sum
}
