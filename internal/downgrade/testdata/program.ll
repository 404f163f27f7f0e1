; Prints the same under LLVM 22 and, once downgraded and reprinted by llir, under LLVM 14.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%wide = type { i8, i128, [2 x { i128, i8 }] }
%node = type { ptr, i64, <4 x i32> }

@format = private constant [6 x i8] c"%llx\0A\00"
@3 = global %wide { i8 1, i128 2, [2 x { i128, i8 }] [{ i128, i8 } { i128 3, i8 4 }, { i128, i8 } { i128 5, i8 6 }] }
@7 = global %node { ptr getelementptr inbounds nuw (i8, ptr @7, i64 8), i64 9, <4 x i32> splat (i32 7) }
@other = alias i64, getelementptr (%node, ptr @7, i64 0, i32 1)
@targets = constant [1 x ptr] [ptr blockaddress(@jump, %9)]
@floats = constant [12 x float] [float 0.0, float -0.0, float 1.0, float -1.0, float 0x36A0000000000000, float 0xB80FFFFFC0000000,
  float 0x3810000000000000, float 0x47EFFFFFE0000000, float 0x7FF0000000000000, float 0xFFF0000000000000,
  float 0xFFF8000000000000, float 0x7FF0000020000000]

define internal void @print(i64 %x) {
  %1 = call i32 (ptr, ...) @printf(ptr noundef captures(none) @format, i64 %x)
  ret void
}

define void @show(i1 %x) {
  %wide = zext nneg i1 %x to i64
  call void @print(i64 %wide)
  ret void
}

define void @peek(ptr %base, i64 %offset) {
  %at = getelementptr nusw i8, ptr %base, i64 %offset
  %byte = load i8, ptr %at
  %"7" = zext i8 %byte to i64
  call void @print(i64 %"7")
  ret void
}

define void @layouts() {
  call void @peek(ptr @3, i64 16)
  call void @peek(ptr @3, i64 80)
  %slot = alloca %wide
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @3, i64 96, i1 false)
  %field = getelementptr %wide, ptr %slot, i64 0, i32 2, i64 1, i32 0
  call void @peek(ptr %field, i64 0)
  call void @peek(ptr getelementptr (%wide, ptr @3, i64 0, i32 2, i64 1, i32 1), i64 0)
  %lane = getelementptr %node, ptr @7, i64 0, i32 2, i64 3
  store i32 11, ptr %lane
  call void @peek(ptr @7, i64 28)
  call void @peek(ptr getelementptr (<4 x i32>, ptr @7, i64 1, i64 3), i64 0)
  %odd = getelementptr i8, ptr @7, i64 sub (i64 ptrtoint (ptr @other to i64), i64 ptrtoint (ptr @7 to i64))
  call void @peek(ptr %odd, i64 0)
  %some = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 @other, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i32> splat (i32 1))
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %some)
  %-1 = zext i32 %sum to i64
  call void @print(i64 %-1)
  ret void
}

define i64 @byValue(ptr byval(%node) %copy, ptr %callee) {
  %field = getelementptr %node, ptr %copy, i64 0, i32 1
  %old = load i64, ptr %field
  store i64 0, ptr %field
  call void %callee(i64 %old)
  ret i64 %old
}

define void @jump(i1 %c) {
stride:
  %4 = alloca i32
  %5 = load ptr, ptr @targets
  br i1 %c, label %flags, label %9
flags:
  indirectbr ptr %5, [label %9]
9:
  %10 = phi ptr [ %4, %stride ], [ @other, %flags ]
  call void @peek(ptr %10, i64 0)
  ret void
}

define void @atomics() {
  %cell = alloca ptr
  store ptr null, ptr %cell
  %first = cmpxchg ptr %cell, ptr null, ptr @other seq_cst monotonic, align 8
  %won = extractvalue { ptr, i1 } %first, 1
  call void @show(i1 %won)
  %old = atomicrmw xchg ptr %cell, ptr null seq_cst, align 8
  call void @peek(ptr %old, i64 0)
  ret void
}

define void @numbers(i32 %x, double %y) {
  %signed = call i64 @llvm.scmp.i64.i32(i32 %x, i32 1)
  call void @print(i64 %signed)
  %unsigned = call i64 @llvm.ucmp.i64.i32(i32 %x, i32 1)
  call void @print(i64 %unsigned)
  %tangent = call double @llvm.tan.f64(double %y)
  %bits = bitcast double %tangent to i64
  call void @print(i64 %bits)
  ret void
}

define void @classes(float %x) {
  %long = fpext float %x to x86_fp80
  %both = insertelement <2 x float> zeroinitializer, float %x, i32 1
  %lanes = call <2 x i1> @llvm.is.fpclass.v2f32(<2 x float> %both, i32 341)
  %odd = extractelement <2 x i1> %lanes, i32 1
  call void @show(i1 %odd)
  %pairs = call i1 @llvm.is.fpclass.f32(float %x, i32 614)
  call void @show(i1 %pairs)
  %fours = call i1 @llvm.is.fpclass.f32(float %x, i32 120)
  call void @show(i1 %fours)
  %high = call i1 @llvm.is.fpclass.f32(float %x, i32 896)
  call void @show(i1 %high)
  %finite = call i1 @llvm.is.fpclass.f80(x86_fp80 %long, i32 504)
  call void @show(i1 %finite)
  %nan = call i1 @llvm.is.fpclass.f80(x86_fp80 %long, i32 3)
  call void @show(i1 %nan)
  ret void
}

define i32 @main() {
entry:
  call void @layouts()
  %old = call i64 @byValue(ptr byval(%node) @7, ptr @print)
  call void @jump(i1 true)
  call void @atomics()
  call void @numbers(i32 -1, double 0.5)
  call void @numbers(i32 1, double 0.0)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr @floats, i64 %i
  %x = load float, ptr %at
  call void @classes(float %x)
  %next = add nuw i64 %i, 1
  %more = icmp samesign ult i64 %next, 12
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

declare i32 @printf(ptr, ...)
