; PASSES: memcpyopt
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define void @copy_of_copy(ptr noalias %to, ptr %middle, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr align 8 %from, i64 32, i1 false)
  %f = getelementptr inbounds i8, ptr %middle, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %f, i64 16, i1 false)
  ret void
}

define void @may_overlap(ptr %to, ptr %middle, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %from, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 32, i1 false)
  ret void
}

; The first move may overwrite what it read.
define void @after_move(ptr noalias %to, ptr %middle, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %middle, ptr %from, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %middle, i64 32, i1 false)
  ret void
}

define void @copy_of_fill(ptr %to, ptr %from, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %from, i8 %byte, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

define void @copy_of_nothing(ptr %to) {
  %t = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %t, i64 16, i1 false)
  ret void
}

define void @apart(ptr noalias %to, ptr %from, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

define void @large_values(ptr noalias %to, ptr %from) {
  %all = load [100 x i64], ptr %from
  store [100 x i64] %all, ptr %to
  store [100 x i64] zeroinitializer, ptr %from
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
