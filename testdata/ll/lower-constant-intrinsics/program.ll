; PASSES: lower-constant-intrinsics
; Both intrinsics get the answers that LLVM's code generator gives.
; EXPECT module /call .*@llvm\./ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@buffer = global [40 x i8] zeroinitializer

define i32 @room() {
  %at = getelementptr inbounds i8, ptr @buffer, i64 12
  %left = call i32 @llvm.objectsize.i32.p0(ptr %at, i1 false, i1 true, i1 false)
  ret i32 %left
}

define i32 @unknown_room(ptr %p) {
  %most = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  %least = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 true, i1 true, i1 false)
  %difference = sub i32 %most, %least
  ret i32 %difference
}

define i32 @constants(i32 %x) {
  %literal = call i1 @llvm.is.constant.i32(i32 4)
  %parameter = call i1 @llvm.is.constant.i32(i32 %x)
  %a = select i1 %literal, i32 10, i32 20
  %b = select i1 %parameter, i32 1, i32 2
  %sum = add i32 %a, %b
  ret i32 %sum
}

declare i32 @llvm.objectsize.i32.p0(ptr, i1, i1, i1)
declare i1 @llvm.is.constant.i32(i32)

define i32 @main() {
  %r1 = call i32 @room()
  call void @show(i32 %r1)
  %r2 = call i32 @unknown_room(ptr @buffer)
  call void @show(i32 %r2)
  %r3 = call i32 @constants(i32 4)
  call void @show(i32 %r3)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
