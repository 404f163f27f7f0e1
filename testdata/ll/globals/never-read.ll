; PASSES: globalopt,dce,globaldce
; The stores to what nothing reads go. A copy reads, and so may the hardware, a leak checker, and whoever has the address.
; EXPECT module /@log/ == 0
; EXPECT @write /store / == 3
; EXPECT @checked /store ptr/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@log = internal global [4 x i32] zeroinitializer
@copied = internal global i32 0
@port = internal global i32 0
@pointee = internal global i32 0
@pointer = global ptr @pointee
@root = internal global ptr null

define void @write(i64 %i, i32 %x) {
  %at = getelementptr i32, ptr @log, i64 %i
  store i32 %x, ptr %at
  call void @llvm.memset.p0.i64(ptr @log, i8 1, i64 %i, i1 false)
  store i32 %x, ptr @copied
  store volatile i32 %x, ptr @port
  store i32 %x, ptr @pointee
  ret void
}

define void @checked(ptr %block) sanitize_address {
  store ptr %block, ptr @root
  ret void
}

define i32 @main() {
  %slot = alloca i32
  call void @write(i64 2, i32 8)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @copied, i64 4, i1 false)
  %copy = load i32, ptr %slot
  call void @show(i32 %copy)
  %p = load ptr, ptr @pointer
  %x = load i32, ptr %p
  call void @show(i32 %x)
  ret i32 0
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
