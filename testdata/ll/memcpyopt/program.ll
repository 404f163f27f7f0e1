; PASSES: memcpyopt
; A temporary is merged with the other end of its copy, or passed by. One whose original changes keeps its bytes.
; EXPECT @in_place /alloca|memcpy/ == 0
; EXPECT @part_of_a_copy /memcpy.*%out, ptr %middle/ == 0
; EXPECT @copy_of_a_fill /memset.*%out/ == 1
; EXPECT @apart /memmove/ == 0
; EXPECT @original_changes /alloca/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [8 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40]
@result = global [4 x i32] zeroinitializer

define void @make(ptr captures(none) %to, i32 %x) nounwind willreturn memory(argmem: write) {
  %second = getelementptr i32, ptr %to, i64 1
  store i32 %x, ptr %to
  store i32 -1, ptr %second
  ret void
}

define void @in_place(ptr noalias sret([2 x i32]) align 4 %out, i32 %x) {
  %temporary = alloca [2 x i32], align 4
  call void @make(ptr %temporary, i32 %x)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %temporary, i64 8, i1 false)
  ret void
}

define void @part_of_a_copy(ptr noalias %out, ptr %in) {
  %temporary = alloca [8 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %temporary, ptr %in, i64 32, i1 false)
  %middle = getelementptr i32, ptr %temporary, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %middle, i64 12, i1 false)
  ret void
}

define void @copy_of_a_fill(ptr noalias %out, ptr %in, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %in, i8 %byte, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 8, i1 false)
  ret void
}

define void @apart(ptr %p) {
  %back = getelementptr i32, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %back, i64 16, i1 false)
  ret void
}

define void @original_changes(ptr %out, ptr %in) {
  %temporary = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %temporary, ptr align 4 %in, i64 16, i1 false)
  store i32 99, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %temporary, i64 16, i1 false)
  ret void
}

define i32 @main() {
  call void @in_place(ptr sret([2 x i32]) @result, i32 41)
  call void @show_all(ptr @result, i64 4)
  call void @part_of_a_copy(ptr @result, ptr @data)
  call void @show_all(ptr @result, i64 4)
  call void @original_changes(ptr @result, ptr @data)
  call void @show_all(ptr @result, i64 4)
  call void @copy_of_a_fill(ptr @result, ptr @data, i8 3)
  call void @show_all(ptr @result, i64 4)
  call void @apart(ptr @data)
  call void @show_all(ptr @data, i64 8)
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

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
