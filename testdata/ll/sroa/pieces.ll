; PASSES: sroa
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; A struct that the ABI passes as an integer.
define i32 @coerced(i64 %both) {
  %s = alloca { i32, i32 }, align 8
  store i64 %both, ptr %s
  %f = getelementptr inbounds i8, ptr %s, i64 4
  %a = load i32, ptr %s
  %b = load i32, ptr %f
  %r = add i32 %a, %b
  ret i32 %r
}

define <2 x float> @lanes(float %x, float %y) {
  %s = alloca { float, float }, align 8
  %f = getelementptr inbounds i8, ptr %s, i64 4
  store float %x, ptr %s
  store float %y, ptr %f
  %r = load <2 x float>, ptr %s
  ret <2 x float> %r
}

; The narrow load takes its bits from the wide value, which need not be put together again.
define i64 @narrow_load(i64 %x, ptr %out) {
  %s = alloca i64
  store i64 %x, ptr %s
  %f = getelementptr inbounds i8, ptr %s, i64 1
  %byte = load i8, ptr %f
  store volatile i8 %byte, ptr %out
  %r = load i64, ptr %s
  ret i64 %r
}

; The type flows back through both copies, so the pointer is never an integer.
define ptr @provenance(ptr %from) {
  %a = alloca [16 x i8], align 8
  %b = alloca [16 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %a, ptr align 8 %from, i64 16, i1 false)
  %wide = load i128, ptr %a, align 8
  store i128 %wide, ptr %b, align 8
  %f = getelementptr inbounds i8, ptr %b, i64 8
  %r = load ptr, ptr %f
  ret ptr %r
}

; The bytes that are only copied get no type, and stay in memory.
define i32 @partly_in_memory(ptr %to, ptr %from) {
  %s = alloca [32 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %from, i64 32, i1 false)
  %key = load i32, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %s, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %key
}

define i32 @volatile_field(i32 %x) {
  %s = alloca { i32, i32 }, align 8
  %f = getelementptr inbounds i8, ptr %s, i64 4
  store i32 %x, ptr %s
  store volatile i32 %x, ptr %f
  %r = load i32, ptr %s
  ret i32 %r
}

; Half of a pointer is written, so the pointer stays in memory.
define ptr @patched_pointer(ptr %p, i32 %x) {
  %s = alloca ptr
  store ptr %p, ptr %s
  store i32 %x, ptr %s
  %r = load ptr, ptr %s
  ret ptr %r
}

define float @filled(i8 %byte) {
  %s = alloca [4 x float]
  call void @llvm.memset.p0.i64(ptr %s, i8 %byte, i64 16, i1 false)
  %f = getelementptr inbounds i8, ptr %s, i64 8
  %r = load float, ptr %f
  ret float %r
}

define i32 @shifted(i32 %a, i32 %b) {
  %s = alloca [3 x i32]
  %second = getelementptr inbounds i8, ptr %s, i64 4
  %third = getelementptr inbounds i8, ptr %s, i64 8
  store i32 %a, ptr %s
  store i32 %b, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %s, i64 8, i1 false)
  %r = load i32, ptr %third
  ret i32 %r
}

define i32 @out_of_bounds() {
  %s = alloca i16
  store i16 1, ptr %s
  %r = load i32, ptr %s
  ret i32 %r
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

declare void @llvm.assume(i1)

define i32 @assumed_aligned(i32 %x) {
  %s = alloca i32, align 8
  call void @llvm.assume(i1 true) [ "align"(ptr %s, i64 8) ]
  store i32 %x, ptr %s
  %r = load i32, ptr %s
  ret i32 %r
}
