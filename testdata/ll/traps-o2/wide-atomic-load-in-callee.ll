; PASSES: default<O2>
; A callee that loads 16 bytes atomically may write them, so it cannot be handed a constant.
; EXPECT module /^@cell = .*global/ == 1
; EXPECT @copied /call .*@get.*@initial/ == 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@initial = private unnamed_addr constant i128 5, align 16
@cell = internal global i128 6, align 16
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i128 @get(ptr %p) noinline "target-features"="+cx16" {
  %v = load atomic i128, ptr %p unordered, align 16
  ret i128 %v
}

define i128 @copied() {
  %slot = alloca i128, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %slot, ptr align 16 @initial, i64 16, i1 false)
  %v = call i128 @get(ptr %slot)
  ret i128 %v
}

define i128 @global() {
  %v = call i128 @get(ptr @cell)
  ret i128 %v
}
