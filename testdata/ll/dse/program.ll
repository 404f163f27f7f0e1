; PASSES: dse
; Writes that nothing can read go. One that a single path, or a pointer that may alias, reads stays.
; EXPECT @overwritten /store/ == 2
; EXPECT @on_both_paths:entry /store/ == 0
; EXPECT @on_one_path:entry /store/ == 1
; EXPECT @read_between /store/ == 2
; EXPECT @trimmed /memset.*i64 64/ == 0
; EXPECT @dies /store/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [16 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40, i32 -11, i32 5, i32 35, i32 26, i32 31, i32 -3, i32 30, i32 24]

define void @overwritten(ptr %p) {
  %second = getelementptr i32, ptr %p, i64 1
  store i64 -1, ptr %p, align 4
  store i32 2, ptr %p
  store i32 3, ptr %second
  ret void
}

define void @on_both_paths(ptr %p, i1 %c) {
entry:
  store i32 4, ptr %p
  br i1 %c, label %yes, label %no
yes:
  store i32 5, ptr %p
  ret void
no:
  store i32 6, ptr %p
  ret void
}

define void @on_one_path(ptr %p, i1 %c) {
entry:
  store i32 7, ptr %p
  br i1 %c, label %again, label %done
again:
  store i32 8, ptr %p
  br label %done
done:
  ret void
}

define i32 @read_between(ptr %p, ptr %q) {
  store i32 9, ptr %p
  %v = load i32, ptr %q
  store i32 10, ptr %p
  ret i32 %v
}

define void @trimmed(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 64, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 32, i1 false)
  ret void
}

define i32 @dies(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  store i32 0, ptr %slot
  ret i32 %v
}

define i32 @main() {
  call void @overwritten(ptr @data)
  call void @on_both_paths(ptr getelementptr (i32, ptr @data, i64 2), i1 true)
  call void @on_both_paths(ptr getelementptr (i32, ptr @data, i64 3), i1 false)
  call void @on_one_path(ptr getelementptr (i32, ptr @data, i64 4), i1 true)
  call void @on_one_path(ptr getelementptr (i32, ptr @data, i64 5), i1 false)
  call void @show_all(ptr @data, i64 6)
  %r1 = call i32 @read_between(ptr @data, ptr @data)
  call void @show(i32 %r1)
  call void @trimmed(ptr @data)
  call void @show_all(ptr @data, i64 16)
  %r2 = call i32 @dies(i32 11)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define void @show_all(ptr %words, i64 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  call void @show(i32 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
