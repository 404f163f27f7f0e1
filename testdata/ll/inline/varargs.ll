; PASSES: inline
; va_start reads the arguments of the function that it stands in. Inlined into another variadic
; function it still verifies, but reads that function's arguments.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @first_extra(i32 %count, ...) {
  %list = alloca [3 x i64], align 16
  call void @llvm.va_start.p0(ptr %list)
  %v = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %v
}

define i32 @f(i32 %count, ...) noinline {
  %v = call i32 (i32, ...) @first_extra(i32 1, i32 41)
  ret i32 %v
}

define i32 @main() {
entry:
  %got1 = call i32 (i32, ...) @f(i32 1, i32 99)
  %bad1 = icmp ne i32 %got1, 41
  %status = zext i1 %bad1 to i32
  ret i32 %status
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
