; PASSES: sroa
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4

define i32 @clamp(i32 %x, i1 %low, i1 %high) {
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  store i32 %x, ptr %a
  store i32 0, ptr %b
  store i32 9, ptr %c
  %p = select i1 %low, ptr %b, ptr %a
  %q = select i1 %high, ptr %c, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}

; Nothing shows that %other may be loaded.
define i32 @unsafe(i1 %c, ptr %other) {
  %a = alloca i32
  store i32 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %other
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @joined(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br i1 %c, label %else, label %join
else:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %else ]
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @written_after_join(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  br i1 %c, label %else, label %join
else:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %else ]
  store i32 1, ptr %a
  %r = load i32, ptr %p
  ret i32 %r
}

; Until its lifetime starts, %b holds poison. So the load stays.
define i32 @phi_before_lifetime(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %b, %then ]
  call void @llvm.lifetime.start.p0(ptr %b)
  %r = load i32, ptr %p
  call void @keep(ptr %b)
  ret i32 %r
}

; The lifetime of another slot is not in the way.
define i32 @phi_before_other_lifetime(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %then ]
  call void @llvm.lifetime.start.p0(ptr %b)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @copy_of_constant(i64 %i) {
  %s = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @table, i64 16, i1 false)
  %p = getelementptr inbounds i32, ptr %s, i64 %i
  %r = load i32, ptr %p
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %r
}

define i32 @changed_copy_of_constant(i64 %i) {
  %s = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @table, i64 16, i1 false)
  store i32 7, ptr %s
  %p = getelementptr inbounds i32, ptr %s, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

declare void @keep(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
