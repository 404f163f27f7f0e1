; A load takes the end of one store and the start of the next.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i32 @words(ptr %p, i32 %x, i32 %y) {
  %second = getelementptr i8, ptr %p, i64 4
  %middle = getelementptr i8, ptr %p, i64 1
  store i32 %x, ptr %p
  store i32 %y, ptr %second
  %v = load i32, ptr %middle, align 1
  ret i32 %v
}

define float @floats(ptr %p, double %x, float %y) {
  %second = getelementptr i8, ptr %p, i64 8
  %middle = getelementptr i8, ptr %p, i64 6
  store double %x, ptr %p
  store float %y, ptr %second
  %v = load float, ptr %middle, align 2
  ret float %v
}

define <4 x i32> @vectors(ptr %p, <4 x i32> %x, <4 x i32> %y) {
  %second = getelementptr i8, ptr %p, i64 16
  %middle = getelementptr i8, ptr %p, i64 4
  store <4 x i32> %x, ptr %p
  store <4 x i32> %y, ptr %second
  %v = load <4 x i32>, ptr %middle, align 4
  ret <4 x i32> %v
}

define i32 @main() {
  %cell = alloca [32 x i8], align 16
  %word = call i32 @words(ptr %cell, i32 u0x44332211, i32 u0x77776655)
  %a = icmp ne i32 %word, u0x55443322
  %float = call float @floats(ptr %cell, double 1.0, float 0x3FF0002460000000)
  %bits = bitcast float %float to i32
  %b = icmp ne i32 %bits, u0x01233FF0
  %lanes = call <4 x i32> @vectors(ptr %cell, <4 x i32> <i32 0, i32 1, i32 2, i32 3>, <4 x i32> <i32 4, i32 5, i32 6, i32 7>)
  %differ = icmp ne <4 x i32> %lanes, <i32 1, i32 2, i32 3, i32 4>
  %c = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %differ)
  %ab = or i1 %a, %b
  %bad = or i1 %ab, %c
  %status = zext i1 %bad to i32
  ret i32 %status
}

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>)
