; PASSES: lower-expect
; The hint becomes weights, and the branch still follows the value.
; EXPECT @f /llvm.expect/ == 0
; EXPECT @f /br i1.*!prof/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i64 %status) {
entry:
  %hinted = call i64 @llvm.expect.i64(i64 %status, i64 0)
  %failed = icmp ne i64 %hinted, 0
  br i1 %failed, label %rare, label %usual
rare:
  ret i32 -1
usual:
  ret i32 1
}

declare i64 @llvm.expect.i64(i64, i64)

define i32 @main() {
  %r1 = call i32 @f(i64 0)
  call void @show(i32 %r1)
  %r2 = call i32 @f(i64 5)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
