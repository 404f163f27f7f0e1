; PASSES: instcombine
define i32 @one_way(i1 %c, ptr %p, i32 %x) {
entry:
  %v = load i32, ptr %p
  %product = mul i32 %v, %x
  br i1 %c, label %needs, label %other
needs:
  ret i32 %product
other:
  ret i32 0
}

define i32 @kept_above_store(i1 %c, ptr %p, ptr %q) {
entry:
  %v = load i32, ptr %p
  store i32 0, ptr %q
  br i1 %c, label %needs, label %other
needs:
  ret i32 %v
other:
  ret i32 0
}

define void @kept_out_of_loop(i1 %c, ptr %p, i32 %x) {
entry:
  %product = mul i32 %x, %x
  br i1 %c, label %loop, label %done
loop:
  store volatile i32 %product, ptr %p
  br label %loop
done:
  ret void
}
