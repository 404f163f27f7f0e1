; PASSES: load-coerce
; Loads of parts of a stored value are built from that value.
; EXPECT @f /load/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@cell = global i64 0

define i32 @f(ptr %p, double %x) {
  store double %x, ptr %p
  %at3 = getelementptr i8, ptr %p, i64 3
  %at4 = getelementptr i8, ptr %p, i64 4
  %byte = load i8, ptr %at3
  %high = load i32, ptr %at4
  %wide = zext i8 %byte to i32
  %sum = add i32 %high, %wide
  ret i32 %sum
}

define i32 @main() {
  %r1 = call i32 @f(ptr @cell, double 0x4007060504030201)
  call void @show(i32 %r1)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
