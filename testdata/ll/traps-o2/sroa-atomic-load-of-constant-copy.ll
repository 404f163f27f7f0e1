; PASSES: default<O2>
; A slot that is loaded atomically may not be replaced by the constant it was copied from:
; a wide atomic load is a compare-and-swap, which faults on read-only memory.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@initial = private unnamed_addr constant [2 x i128] [i128 5, i128 6], align 16

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i64 @get(i64 %i) noinline "target-cpu"="x86-64" "target-features"="+cx16" {
  %cells = alloca [2 x i128], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %cells, ptr align 16 @initial, i64 32, i1 false)
  %p = getelementptr inbounds i128, ptr %cells, i64 %i
  %v = load atomic i128, ptr %p seq_cst, align 16
  %r = trunc i128 %v to i64
  ret i64 %r
}

define i32 @main() {
  %got = call i64 @get(i64 1)
  %bad = icmp ne i64 %got, 6
  %status = zext i1 %bad to i32
  ret i32 %status
}
