; PASSES: default<O2>
; A copy out of shared memory must be done before a later release store, which hands that memory
; to another thread (the pop of a ring buffer). Reads of the copy may not become reads of the original.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@slots = global [4 x [4 x i64]] [[4 x i64] [i64 1, i64 2, i64 3, i64 4], [4 x i64] zeroinitializer, [4 x i64] zeroinitializer, [4 x i64] zeroinitializer], align 8
@tail = global i32 0, align 4
@refilled = global i32 0, align 4

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define ptr @producer(ptr %unused) {
entry:
  br label %wait
wait:
  %t = load atomic i32, ptr @tail acquire, align 4
  %full = icmp eq i32 %t, 0
  br i1 %full, label %wait, label %push
push:
  store i64 99, ptr getelementptr (i8, ptr @slots, i64 8), align 8
  store atomic i32 1, ptr @refilled release, align 4
  ret ptr null
}

define i64 @pop(i64 %at, i64 %field) noinline {
entry:
  %item = alloca [4 x i64], align 8
  %slot = getelementptr inbounds [4 x i64], ptr @slots, i64 %at
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %item, ptr align 8 %slot, i64 32, i1 false)
  store atomic i32 1, ptr @tail release, align 4
  br label %dawdle
dawdle: ; only makes the race certain
  %r = load atomic i32, ptr @refilled monotonic, align 4
  %early = icmp eq i32 %r, 0
  br i1 %early, label %dawdle, label %use
use:
  %p = getelementptr inbounds i64, ptr %item, i64 %field
  %v = load i64, ptr %p, align 8
  ret i64 %v
}

define i32 @main() {
entry:
  %thread = alloca i64, align 8
  %made = call i32 @pthread_create(ptr %thread, ptr null, ptr @producer, ptr null)
  %got = call i64 @pop(i64 0, i64 1)
  %id = load i64, ptr %thread, align 8
  %joined = call i32 @pthread_join(i64 %id, ptr null)
  %bad = icmp ne i64 %got, 2
  %status = zext i1 %bad to i32
  ret i32 %status
}
