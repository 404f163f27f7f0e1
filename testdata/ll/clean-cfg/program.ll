; PASSES: clean-cfg
; An unreachable block and a branch with one target go, and the blocks that are left are joined.
; EXPECT @f /br |phi/ == 0
; EXPECT @f /call/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %x, i1 %c) {
entry:
  br i1 %c, label %middle, label %middle
middle:
  call void @show(i32 %x)
  %double = add i32 %x, %x
  br label %done
never:
  call void @show(i32 -1)
  br label %done
done:
  %result = phi i32 [ %double, %middle ], [ 0, %never ]
  ret i32 %result
}

define i32 @main() {
  %r1 = call i32 @f(i32 3, i1 true)
  call void @show(i32 %r1)
  %r2 = call i32 @f(i32 4, i1 false)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
