; PASSES: internalize,default<O2>
; @check does not touch @done or @stage, but may leave by longjmp, after which they are read.
; EXPECT @work /store i32 1, ptr @stage/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@done = global i32 0
@stage = global i32 0
@buffer = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn nounwind

define void @check(i32 %i) noinline {
  %fails = icmp eq i32 %i, 5
  br i1 %fails, label %leave, label %end
leave:
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
end:
  ret void
}

define void @work() noinline {
entry:
  store i32 1, ptr @stage
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr @done
  %new = add i32 %old, 1
  store i32 %new, ptr @done
  call void @check(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %end
end:
  store i32 2, ptr @stage
  ret void
}

define i32 @main() {
  %again = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %end
try:
  call void @work()
  br label %end
end:
  %done = load i32, ptr @done
  call void @show(i32 %done)
  %stage = load i32, ptr @stage
  call void @show(i32 %stage)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
