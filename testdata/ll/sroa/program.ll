; PASSES: sroa
; Slots that are cut, joined, copied and chosen between become values. One with a variable index stays.
; EXPECT @halves /alloca|load|store/ == 0
; EXPECT @joined /alloca|load|store/ == 0
; EXPECT @swapped /alloca|memcpy/ == 0
; EXPECT @chosen /alloca|load|store/ == 0
; EXPECT @filled /alloca|memset/ == 0
; EXPECT @indexed /alloca/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @halves(i64 %both) {
  %pair = alloca { i32, i32 }
  store i64 %both, ptr %pair
  %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  %low = load i32, ptr %pair
  %high = load i32, ptr %second
  %difference = sub i32 %high, %low
  ret i32 %difference
}

define i32 @joined(i8 %a, i8 %b, i16 %c) {
  %word = alloca i32
  %at1 = getelementptr i8, ptr %word, i64 1
  %at2 = getelementptr i8, ptr %word, i64 2
  store i8 %a, ptr %word
  store i8 %b, ptr %at1
  store i16 %c, ptr %at2
  %whole = load i32, ptr %word
  ret i32 %whole
}

define i32 @swapped(i32 %count, float %weight) {
  %from = alloca { i32, float }
  %to = alloca { float, i32 }
  %from.1 = getelementptr i8, ptr %from, i64 4
  %to.1 = getelementptr i8, ptr %to, i64 4
  store i32 %count, ptr %from
  store float %weight, ptr %from.1
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from.1, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to.1, ptr %from, i64 4, i1 false)
  %bits = load i32, ptr %to
  %copied = load i32, ptr %to.1
  %difference = sub i32 %bits, %copied
  ret i32 %difference
}

define i32 @chosen(i1 %first, i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %p = select i1 %first, ptr %a, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @filled(i8 %byte, i1 %patch) {
entry:
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  call void @llvm.memset.p0.i64(ptr %pair, i8 %byte, i64 8, i1 false)
  br i1 %patch, label %write, label %read
write:
  store i32 7, ptr %second
  br label %read
read:
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @indexed(i64 %i) {
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 10, ptr %pair
  store i32 20, ptr %second
  %at = getelementptr i32, ptr %pair, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

define i32 @main() {
  %r1 = call i32 @halves(i64 u0x0000006400000003)
  call void @show(i32 %r1)
  %r2 = call i32 @joined(i8 1, i8 -2, i16 772)
  call void @show(i32 %r2)
  %r3 = call i32 @swapped(i32 5, float 1.5)
  call void @show(i32 %r3)
  %r4 = call i32 @chosen(i1 true, i32 3, i32 4)
  call void @show(i32 %r4)
  %r5 = call i32 @chosen(i1 false, i32 3, i32 4)
  call void @show(i32 %r5)
  %r6 = call i32 @filled(i8 -127, i1 true)
  call void @show(i32 %r6)
  %r7 = call i32 @filled(i8 2, i1 false)
  call void @show(i32 %r7)
  %r8 = call i32 @indexed(i64 0)
  call void @show(i32 %r8)
  %r9 = call i32 @indexed(i64 1)
  call void @show(i32 %r9)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
