; PASSES: mem2reg
; Two variables that feed each other round a loop become phis.
; EXPECT @fibonacci /alloca|load|store/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @fibonacci(i32 %limit) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a
  store i32 1, ptr %b
  br label %test
test:
  %current = load i32, ptr %b
  %small = icmp slt i32 %current, %limit
  br i1 %small, label %step, label %done
step:
  %previous = load i32, ptr %a
  %sum = add i32 %previous, %current
  store i32 %current, ptr %a
  store i32 %sum, ptr %b
  br label %test
done:
  %result = load i32, ptr %a
  ret i32 %result
}

define i32 @main() {
  %r1 = call i32 @fibonacci(i32 0)
  call void @show(i32 %r1)
  %r2 = call i32 @fibonacci(i32 100)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
