; PASSES: internalize,default<O2>
; A leak checker looks at the variables once main has returned, so this one may not move to its frame.
; EXPECT @main /store ptr .*, ptr @root/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@root = global ptr null

declare ptr @strdup(ptr)

define i32 @main() sanitize_address {
  %copy = call ptr @strdup(ptr @format)
  store ptr %copy, ptr @root
  call void @show(i32 1)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
