; PASSES: gvn-hoist
; What both arms compute first moves above the branch.
; EXPECT @f:entry /load|mul/ == 2
; EXPECT @f /load|mul/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@cell = global i32 6

define i32 @f(ptr %p, i32 %k, i1 %up) {
entry:
  br i1 %up, label %add, label %subtract
add:
  %a = load i32, ptr %p
  %x = mul i32 %a, %k
  %sum = add i32 %x, 1
  ret i32 %sum
subtract:
  %b = load i32, ptr %p
  %y = mul i32 %b, %k
  %difference = sub i32 1, %y
  ret i32 %difference
}

define i32 @main() {
  %r1 = call i32 @f(ptr @cell, i32 7, i1 true)
  call void @show(i32 %r1)
  %r2 = call i32 @f(ptr @cell, i32 7, i1 false)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
