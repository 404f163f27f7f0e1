; PASSES: deadargelim,ipsccp
; A parameter that is always 8 becomes that. It goes, as an unused one does. One that varies stays.
; EXPECT @scale /%factor/ == 0
; EXPECT @scale /%x/ == 1
; EXPECT @main /@scale\(i32 \d\)/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @scale(i32 %x, i32 %factor, i32 %unused) {
  %product = mul i32 %x, %factor
  ret i32 %product
}

define i32 @main() {
  %r1 = call i32 @scale(i32 3, i32 8, i32 1)
  call void @show(i32 %r1)
  %r2 = call i32 @scale(i32 5, i32 8, i32 2)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
