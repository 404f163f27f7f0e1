; Splitting the entry block must leave in it the fixed slots, and the intrinsics that may stand nowhere else.
; PASSES: inline
; EXPECT @escapes /call i32/ == 0
; EXPECT @escapes:entry /alloca|localescape/ == 2
; EXPECT @converges:entry /convergence.entry/ == 1
; EXPECT @sized_by_the_result:entry /alloca/ == 0
define i32 @first_or_zero(ptr %s) {
entry:
  %absent = icmp eq ptr %s, null
  br i1 %absent, label %zero, label %first
first:
  %x = load i32, ptr %s
  ret i32 %x
zero:
  ret i32 0
}

declare void @use(ptr)
declare void @llvm.localescape(...)
declare token @llvm.experimental.convergence.entry()

define i32 @escapes(ptr %s) {
entry:
  %r = call i32 @first_or_zero(ptr %s)
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  ret i32 %r
}

define i32 @converges(ptr %s) convergent {
entry:
  %r = call i32 @first_or_zero(ptr %s)
  %token = call token @llvm.experimental.convergence.entry()
  ret i32 %r
}

define void @sized_by_the_result(ptr %s) {
entry:
  %r = call i32 @first_or_zero(ptr %s)
  %slot = alloca i8, i32 %r
  call void @use(ptr %slot)
  ret void
}
