; PASSES: inline,inline<late>
; A small function that calls itself is inlined into itself once.
; EXPECT @fibonacci /call .*@fibonacci/ == 4

define internal i32 @fibonacci(i32 %n) {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %end, label %more
more:
  %n1 = sub i32 %n, 1
  %a = call i32 @fibonacci(i32 %n1)
  %n2 = sub i32 %n, 2
  %b = call i32 @fibonacci(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
end:
  ret i32 %n
}

define i32 @main() {
  %r = call i32 @fibonacci(i32 15)
  call void @show(i32 %r)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
