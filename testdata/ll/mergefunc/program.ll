; PASSES: mergefunc
; Equal functions become one, and then so do their callers. One that differs in a constant stays, and so does one whose address is compared.
; EXPECT module /^define .*@(triple|thrice)\(/ == 1
; EXPECT module /^define .*@via_(triple|thrice)\(/ == 1
; EXPECT module /^define .*@(quadruple|compared|compared_too)\(/ == 3

define internal i32 @triple(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}

define internal i32 @thrice(i32 %y) {
  %product = mul i32 %y, 3
  ret i32 %product
}

define internal i32 @quadruple(i32 %x) {
  %r = mul i32 %x, 4
  ret i32 %r
}

define internal i32 @via_triple(i32 %x) {
  %r = call i32 @triple(i32 %x)
  ret i32 %r
}

define internal i32 @via_thrice(i32 %x) {
  %r = call i32 @thrice(i32 %x)
  ret i32 %r
}

define internal void @compared() {
  ret void
}

define internal void @compared_too() {
  ret void
}

define i32 @main() {
  %a = call i32 @via_triple(i32 1)
  call void @show(i32 %a)
  %b = call i32 @via_thrice(i32 2)
  call void @show(i32 %b)
  %c = call i32 @quadruple(i32 5)
  call void @show(i32 %c)
  %same = icmp eq ptr @compared, @compared_too
  %status = zext i1 %same to i32
  ret i32 %status
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
