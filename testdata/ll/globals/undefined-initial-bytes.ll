; PASSES: default<O2>
; A load of the whole initializer may be taken for 0. The store of 0 still defines the bytes that were undefined.
; EXPECT @clear /store i32 0, ptr @union/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@union = internal global { i8, [3 x i8] } { i8 0, [3 x i8] undef }, align 4

define void @clear() noinline {
  store i32 0, ptr @union
  ret void
}

define i8 @ofUnion() noinline {
  %byte = load i8, ptr getelementptr (i8, ptr @union, i64 1)
  ret i8 %byte
}

define i32 @main() {
  call void @clear()
  %a = call i8 @ofUnion()
  %wide = zext i8 %a to i32
  call void @show(i32 %wide)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
