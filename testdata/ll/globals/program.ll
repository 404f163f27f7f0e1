; PASSES: globalopt,globaldce
; The loads of a variable that nothing writes are folded, and what nothing uses goes. One that is written stays a variable.
; EXPECT module /@step/ == 0
; EXPECT module /^@count = .*global/ == 1
; EXPECT module /@unused/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@step = internal global i32 4
@count = internal global i32 1
@unused.cell = internal global i32 0

define internal void @unused() {
  store i32 1, ptr @unused.cell
  ret void
}

define i32 @advance() {
  %by = load i32, ptr @step
  %old = load i32, ptr @count
  %new = add i32 %old, %by
  store i32 %new, ptr @count
  ret i32 %new
}

define i32 @main() {
  %r1 = call i32 @advance()
  call void @show(i32 %r1)
  %r2 = call i32 @advance()
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
