; PASSES: internalize,default<O2>
; setjmp returns twice even where its declaration does not say so, and so does the intrinsic.
; EXPECT @main /load i32, ptr @stage/ == 1
; EXPECT @builtin /load i32, ptr @step/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@stage = global i32 0
@step = global i32 0
@buffer = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr)
declare void @longjmp(ptr, i32)
declare i32 @llvm.eh.sjlj.setjmp(ptr)
declare void @llvm.eh.sjlj.longjmp(ptr)
declare ptr @llvm.frameaddress.p0(i32)
declare ptr @llvm.stacksave.p0()

define void @leave() noinline {
  store i32 4, ptr @step
  call void @llvm.eh.sjlj.longjmp(ptr @buffer)
  unreachable
}

define void @builtin() noinline {
  store i32 3, ptr @step
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %frame, ptr @buffer
  %stack = call ptr @llvm.stacksave.p0()
  store ptr %stack, ptr getelementptr (i8, ptr @buffer, i64 16)
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %catch
try:
  call void @leave()
  unreachable
catch:
  %step = load i32, ptr @step
  call void @show(i32 %step)
  ret void
}

define i32 @main() {
  call void @builtin()
  store i32 1, ptr @stage
  %again = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %catch
try:
  store i32 2, ptr @stage
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
catch:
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
