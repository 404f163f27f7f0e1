; PASSES: aggressive-instcombine
; EXPECT @compare /@strcmp/ == 1
; EXPECT @compare /@strncmp/ == 0
@dash = constant [2 x i8] c"-\00"
@two = constant [3 x i8] c"\E9-\00"
@long = constant [4 x i8] c"---\00"
@empty = constant [1 x i8] zeroinitializer
@format = constant [13 x i8] c"%d %d %d %d\0A\00"
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @printf(ptr, ...)
declare i32 @llvm.scmp.i32.i32(i32, i32)

define void @compare(ptr %s) {
  %a = call i32 @strcmp(ptr %s, ptr @dash)
  %b = call i32 @strcmp(ptr @two, ptr %s)
  %c = call i32 @strncmp(ptr %s, ptr @long, i64 2)
  %d = call i32 @strcmp(ptr %s, ptr @long)
  %sa = call i32 @llvm.scmp.i32.i32(i32 %a, i32 0)
  %sb = call i32 @llvm.scmp.i32.i32(i32 %b, i32 0)
  %sc = call i32 @llvm.scmp.i32.i32(i32 %c, i32 0)
  %sd = call i32 @llvm.scmp.i32.i32(i32 %d, i32 0)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sa, i32 %sb, i32 %sc, i32 %sd)
  ret void
}

define i32 @main() {
  call void @compare(ptr @dash)
  call void @compare(ptr @two)
  call void @compare(ptr @long)
  call void @compare(ptr @empty)
  ret i32 0
}
