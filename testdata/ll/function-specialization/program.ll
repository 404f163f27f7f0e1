; PASSES: inline,function-specialization
; A recursive function gets a copy for each small function that it is passed, and each copy calls itself.
; EXPECT @main /call .*@repeat\.(twice|next)\(/ == 2
; EXPECT @repeat.twice /call .*@(twice|repeat\.twice)\(/ == 2
; EXPECT @repeat.next /call .*@(next|repeat\.next)\(/ == 2

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @next(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @repeat(ptr %step, i32 %x, i32 %times) {
entry:
  %done = icmp eq i32 %times, 0
  br i1 %done, label %end, label %more
more:
  %fewer = sub i32 %times, 1
  %inner = call i32 @repeat(ptr %step, i32 %x, i32 %fewer)
  %r = call i32 %step(i32 %inner)
  ret i32 %r
end:
  ret i32 %x
}

define i32 @main() {
  %a = call i32 @repeat(ptr @twice, i32 3, i32 4)
  call void @show(i32 %a)
  %b = call i32 @repeat(ptr @next, i32 3, i32 5)
  call void @show(i32 %b)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
