; PASSES: memcpyopt
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @make(ptr captures(none)) nosync nounwind willreturn memory(argmem: write)
declare void @make_or_throw(ptr captures(none))
declare void @keep(ptr)
declare void @look(ptr readonly captures(none)) nounwind willreturn memory(argmem: read)
declare void @change(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)
declare void @take(ptr byval([32 x i8]) align 8)

define void @in_place(ptr noalias sret([32 x i8]) dead_on_unwind align 8 %out, i1 %c) {
entry:
  %t = alloca [32 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @make_or_throw(ptr %t)
  br i1 %c, label %more, label %done
more:
  call void @change(ptr %t)
  br label %done
done:
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr align 8 %t, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %t)
  ret void
}

define void @into_heap(ptr %p) {
  %t = alloca [32 x i8], align 8
  call void @make(ptr %t)
  %f = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %f, ptr align 8 %t, i64 32, i1 false)
  ret void
}

; The caller would see half a result.
define void @may_throw(ptr noalias writable dereferenceable(32) align 8 %p) {
  %t = alloca [32 x i8], align 8
  call void @make_or_throw(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 %t, i64 32, i1 false)
  ret void
}

define void @moved() {
  %a = alloca [32 x i8], align 8
  %b = alloca [32 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @make(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @keep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

define void @both_live() {
  %a = alloca [32 x i8], align 8
  %b = alloca [32 x i8], align 8
  call void @make(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @change(ptr %b)
  call void @look(ptr %a)
  call void @look(ptr %b)
  ret void
}

; The next round reads the original again.
define void @live_round_loop(i1 %c) {
entry:
  %a = alloca [32 x i8], align 8
  %b = alloca [32 x i8], align 8
  call void @make(ptr %a)
  br label %loop
loop:
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @change(ptr %b)
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @only_read(ptr %p) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %p, i64 32, i1 false)
  call void @look(ptr %t)
  call void @take(ptr byval([32 x i8]) align 8 %t)
  ret void
}

define void @original_changes(ptr %p) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %p, i64 32, i1 false)
  store i8 0, ptr %p
  call void @look(ptr %t)
  ret void
}

define void @misaligned(ptr %p) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 1 %p, i64 32, i1 false)
  call void @look(ptr %t)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; After the call the argument's memory holds poison, so it cannot be the original.
define void @consumed(ptr %p) {
  %t = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %p, i64 32, i1 false)
  call void @look(ptr dead_on_return %t)
  ret void
}
