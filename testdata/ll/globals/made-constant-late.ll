; PASSES: inline,globalopt<late>
; The loads of a variable that becomes a constant only at the barrier are folded too.
; EXPECT module /^@limit = internal constant/ == 1
; EXPECT @main /@show\(i32 9\)/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@limit = internal global i32 9

define internal i32 @read(ptr %p) alwaysinline {
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @main() {
  %x = call i32 @read(ptr @limit)
  call void @show(i32 %x)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
