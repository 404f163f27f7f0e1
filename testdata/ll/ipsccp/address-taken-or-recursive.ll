; PASSES: ipsccp
; Anyone may call @escapes. @down hands %step on as it is, but not %n.

@hook = global ptr @escapes

define internal i32 @escapes(i32 %x) {
  ret i32 %x
}

define internal i32 @down(i32 %n, i32 %step) {
entry:
  %end = icmp slt i32 %n, 0
  br i1 %end, label %done, label %more
more:
  %less = sub i32 %n, %step
  %r = call i32 @down(i32 %less, i32 %step)
  ret i32 %r
done:
  ret i32 %n
}

define i32 @main() {
  %a = call i32 @escapes(i32 1)
  %b = call i32 @down(i32 5, i32 2)
  %status = add i32 %a, %b
  ret i32 %status
}
