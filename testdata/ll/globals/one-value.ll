; PASSES: globalopt
; A variable that only gets its initial value, or starts undef and gets one constant, is that constant. Two values are not one.
; EXPECT @get /@show\(i32 4\)/ == 1
; EXPECT @get /@show\(i32 5\)/ == 1
; EXPECT @get /= load / == 2
; EXPECT @set /store i32 4, ptr @same/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@same = internal global i32 4
@late = internal global i32 undef
@other = internal global i32 0
@two = internal global i32 undef

define void @set() {
  store i32 4, ptr @same
  store i32 5, ptr @late
  store i32 6, ptr @other
  store i32 7, ptr @two
  store i8 8, ptr @two
  ret void
}

define void @get() {
  %a = load i32, ptr @same
  call void @show(i32 %a)
  %b = load i32, ptr @late
  call void @show(i32 %b)
  %c = load i32, ptr @other
  call void @show(i32 %c)
  %d = load i32, ptr @two
  call void @show(i32 %d)
  ret void
}

define i32 @main() {
  call void @set()
  call void @get()
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
