; PASSES: internalize,loop-idiom,memcpyopt,slp-vectorizer,globalopt
; Only main uses @quad, one element at a time. By the time that globalopt runs, the stores have become one.
; EXPECT @main /store i32/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@quad = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define i32 @main() {
  %before = load i32, ptr getelementptr (i8, ptr @quad, i64 4)
  call void @show(i32 %before)
  store i32 0, ptr @quad
  store i32 0, ptr getelementptr (i8, ptr @quad, i64 4)
  store i32 0, ptr getelementptr (i8, ptr @quad, i64 8)
  store i32 0, ptr getelementptr (i8, ptr @quad, i64 12)
  %after = load i32, ptr getelementptr (i8, ptr @quad, i64 4)
  call void @show(i32 %after)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
