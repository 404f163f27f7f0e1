; PASSES: simple-loop-unswitch
; An exit on an invariant condition is tested before the loop. What precedes it in the first trip still happens.
; EXPECT @fill:entry /br i1/ == 1
; EXPECT @fill:loop /br i1 %stop/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [4 x i32] [i32 -6, i32 4, i32 28, i32 13]

define i32 @fill(ptr %words, i32 %value, i1 %stop) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %words, i32 %i
  store i32 %value, ptr %at
  br i1 %stop, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %reached = phi i32 [ %i, %loop ], [ %next, %latch ]
  ret i32 %reached
}

define i32 @main() {
  %r1 = call i32 @fill(ptr @data, i32 70, i1 true)
  call void @show(i32 %r1)
  call void @show_all(ptr @data, i64 4)
  %r2 = call i32 @fill(ptr @data, i32 80, i1 false)
  call void @show(i32 %r2)
  call void @show_all(ptr @data, i64 4)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define void @show_all(ptr %words, i64 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  call void @show(i32 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
