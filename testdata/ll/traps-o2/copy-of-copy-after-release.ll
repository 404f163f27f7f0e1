; PASSES: memcpyopt
; A copy of a copy may not read the original after a release, whether that is a store, a fence or a call.
; EXPECT module /memcpy.*%out, ptr.* %shared/ == 1
; EXPECT @no_release /memcpy.*%out, ptr.* %shared/ == 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @unlock(ptr) nounwind willreturn memory(argmem: readwrite)

define void @by_store(ptr noalias %out, ptr noalias %kept, ptr %shared, ptr noalias %flag) {
  call void @llvm.memcpy.p0.p0.i64(ptr %kept, ptr %shared, i64 64, i1 false)
  store atomic i32 0, ptr %flag release, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %kept, i64 64, i1 false)
  ret void
}

define void @by_fence(ptr noalias %out, ptr noalias %kept, ptr %shared, ptr noalias %flag) {
  call void @llvm.memcpy.p0.p0.i64(ptr %kept, ptr %shared, i64 64, i1 false)
  fence release
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %kept, i64 64, i1 false)
  ret void
}

define void @by_exchange(ptr noalias %out, ptr noalias %kept, ptr %shared, ptr noalias %flag) {
  call void @llvm.memcpy.p0.p0.i64(ptr %kept, ptr %shared, i64 64, i1 false)
  %old = atomicrmw xchg ptr %flag, i32 0 release
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %kept, i64 64, i1 false)
  ret void
}

define void @by_call(ptr noalias %out, ptr noalias %kept, ptr %shared, ptr noalias %flag) {
  call void @llvm.memcpy.p0.p0.i64(ptr %kept, ptr %shared, i64 64, i1 false)
  call void @unlock(ptr %flag)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %kept, i64 64, i1 false)
  ret void
}

define void @no_release(ptr noalias %out, ptr noalias %kept, ptr %shared, ptr noalias %flag) {
  call void @llvm.memcpy.p0.p0.i64(ptr %kept, ptr %shared, i64 64, i1 false)
  store i32 0, ptr %flag
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %kept, i64 64, i1 false)
  ret void
}
