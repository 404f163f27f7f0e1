; PASSES: default<O2>
; Nothing reads @sink. Once it stands for the parameter, the store may still be to the other object.
; EXPECT @put /store i32/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@sink = internal global i32 0

define internal void @put(ptr %fallback, ptr %wanted, i32 %x) noinline {
  %none = icmp eq ptr %wanted, null
  %to = select i1 %none, ptr %fallback, ptr %wanted
  store i32 %x, ptr %to
  ret void
}

define i32 @main() {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @put(ptr @sink, ptr null, i32 1)
  call void @put(ptr @sink, ptr %slot, i32 2)
  %x = load i32, ptr %slot
  call void @show(i32 %x)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
