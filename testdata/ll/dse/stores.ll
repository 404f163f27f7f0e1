; PASSES: dse
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @unknown()
declare void @may_throw() memory(none)
declare void @keep(ptr)
declare noalias ptr @malloc(i64)
declare void @free(ptr)

define void @on_both_paths(ptr %p, i1 %c) {
entry:
  store i64 1, ptr %p
  br i1 %c, label %halves, label %whole
halves:
  %high = getelementptr inbounds i8, ptr %p, i64 4
  store i32 2, ptr %p
  store i32 3, ptr %high
  ret void
whole:
  call void @llvm.memset.p0.i64(ptr %p, i8 4, i64 16, i1 false)
  ret void
}

define void @on_one_path(ptr %p, i1 %c) {
entry:
  store i64 1, ptr %p
  br i1 %c, label %again, label %done
again:
  store i64 2, ptr %p
  br label %done
done:
  ret void
}

define void @seen_when_thrown(ptr noalias %p) {
  store i64 1, ptr %p
  call void @may_throw()
  store i64 2, ptr %p
  ret void
}

define void @dying(ptr %heap) {
  %s = alloca i64
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @keep(ptr %s)
  store i64 1, ptr %s
  call void @unknown()
  store i64 2, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)
  store i64 3, ptr %heap
  call void @free(ptr %heap)
  ret void
}

; The last store covers only the last round.
define void @other_round(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 1, ptr %here
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i8 2, ptr %here
  ret void
}

define void @shortened(ptr noalias %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 64, i1 false)
  %last = getelementptr inbounds i8, ptr %to, i64 48
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 24, i1 false)
  store i128 5, ptr %last
  ret void
}

define void @already_zero(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 32, i1 false)
  %f = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %f
  ret void
}

define i1 @never_read() {
  %p = call ptr @malloc(i64 8)
  %failed = icmp eq ptr %p, null
  store i64 1, ptr %p
  call void @unknown()
  call void @free(ptr %p)
  ret i1 %failed
}

define void @published(ptr %p, ptr %flag) {
  store i64 1, ptr %p
  store atomic i8 1, ptr %flag release, align 1
  store i64 2, ptr %p
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
