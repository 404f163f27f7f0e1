; PASSES: inline
; A callee with two returns is inlined twice, once into the other's result.
; EXPECT @f /call/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @clamp(i32 %x, i32 %most) {
entry:
  %over = icmp sgt i32 %x, %most
  br i1 %over, label %cut, label %keep
cut:
  ret i32 %most
keep:
  ret i32 %x
}

define i32 @f(i32 %x, i32 %y) noinline {
  %a = call i32 @clamp(i32 %x, i32 10)
  %b = call i32 @clamp(i32 %y, i32 %a)
  ret i32 %b
}

define i32 @main() {
  %r1 = call i32 @f(i32 3, i32 2)
  call void @show(i32 %r1)
  %r2 = call i32 @f(i32 3, i32 50)
  call void @show(i32 %r2)
  %r3 = call i32 @f(i32 40, i32 50)
  call void @show(i32 %r3)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
