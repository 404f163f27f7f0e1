; PASSES: internalize,globalopt,sroa,globaldce
; The fields of @state become values of main. The accesses to @mixed overlap, so it stays.
; EXPECT module /@state/ == 0
; EXPECT @main /ptr @mixed/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@state = global { i32, i32 } { i32 1, i32 2 }
@mixed = global i32 256

define i32 @main() {
  br label %loop
loop:
  %a = load i32, ptr @state
  %b = load i32, ptr getelementptr (i8, ptr @state, i64 4)
  %sum = add i32 %a, %b
  store i32 %b, ptr @state
  store i32 %sum, ptr getelementptr (i8, ptr @state, i64 4)
  call void @show(i32 %sum)
  %more = icmp ult i32 %sum, 20
  br i1 %more, label %loop, label %end
end:
  store i8 1, ptr @mixed
  %whole = load i32, ptr @mixed
  call void @show(i32 %whole)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
