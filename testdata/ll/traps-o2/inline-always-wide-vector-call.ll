; PASSES: default<O2>
; The callee has AVX and the caller AVX2, so both pass <8 x float> in a ymm register. LLVM inlines,
; and the "i" operand compiles only if that is done.
; EXPECT @caller /call void @step/ == 0
target triple = "x86_64-unknown-linux-gnu"
declare <8 x float> @ext(<8 x float>)
define internal void @step(ptr %p, i32 %n) alwaysinline "target-features"="+avx" {
  %x = load <8 x float>, ptr %p
  %y = call <8 x float> @ext(<8 x float> %x)
  store <8 x float> %y, ptr %p
  call void asm sideeffect "# $0", "i"(i32 %n)
  ret void
}
define void @caller(ptr %p) "target-features"="+avx,+avx2" {
  call void @step(ptr %p, i32 3)
  call void @step(ptr %p, i32 4)
  ret void
}
