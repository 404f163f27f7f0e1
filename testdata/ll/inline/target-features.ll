; PASSES: inline
; Code for a newer CPU must not move into a function without that feature. The other way is wrong
; too when it moves a call with a wide vector: AVX changes the registers that carry the argument.
; EXPECT @baseline /llvm\.x86\./ == 0
; EXPECT @with_avx /call .*@takes_vector/ == 0
; EXPECT module /call .*@takes_vector/ >= 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @gather_bits(i32 %x, i32 %mask) "target-features"="+bmi2" {
  %r = call i32 @llvm.x86.bmi.pext.32(i32 %x, i32 %mask)
  ret i32 %r
}

define i32 @baseline(i1 %supported, i32 %x, i32 %mask) "target-features"="+sse2" {
entry:
  br i1 %supported, label %fast, label %slow
fast:
  %r = call i32 @gather_bits(i32 %x, i32 %mask)
  ret i32 %r
slow:
  ret i32 0
}

define internal void @without_avx(ptr %p) "target-features"="+sse2" {
  %v = load <8 x i32>, ptr %p, align 4
  call void @takes_vector(<8 x i32> %v)
  ret void
}

define void @with_avx(ptr %p) "target-features"="+sse2,+avx" {
  call void @without_avx(ptr %p)
  ret void
}

declare i32 @llvm.x86.bmi.pext.32(i32, i32)
declare void @takes_vector(<8 x i32>) "target-features"="+sse2"
