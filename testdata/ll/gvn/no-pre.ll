; PASSES: gvn<no-pre>
; Nothing moves, but the byte is taken from the store.

define i32 @f(ptr %p, ptr %q, i32 %x, i32 %d, i1 %c) {
entry:
  store i32 %x, ptr %q
  %byte = load i8, ptr %q
  %wide = zext i8 %byte to i32
  br i1 %c, label %left, label %join
left:
  %a = sdiv i32 %x, %d
  store i32 %a, ptr %p
  br label %join
join:
  %b = sdiv i32 %x, %d
  %v = load i32, ptr %p
  %s = add i32 %b, %v
  %r = add i32 %s, %wide
  ret i32 %r
}
