; PASSES: instcombine
; Arithmetic by powers of two becomes shifts and masks, and a select becomes a minimum.
; EXPECT @digits /udiv|urem/ == 0
; EXPECT @least /llvm.smin/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @digits(i32 %x) {
  %high = udiv i32 %x, 16
  %low = urem i32 %x, 16
  %difference = sub i32 %high, %low
  ret i32 %difference
}

define i32 @least(i32 %x, i32 %y) {
  %greater = icmp sgt i32 %x, %y
  %least = select i1 %greater, i32 %y, i32 %x
  ret i32 %least
}

define i32 @main() {
  %r1 = call i32 @digits(i32 -19)
  call void @show(i32 %r1)
  %r2 = call i32 @digits(i32 95)
  call void @show(i32 %r2)
  %r3 = call i32 @least(i32 -1, i32 2)
  call void @show(i32 %r3)
  %r4 = call i32 @least(i32 3, i32 2)
  call void @show(i32 %r4)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
