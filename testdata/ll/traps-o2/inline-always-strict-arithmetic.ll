; PASSES: default<O0>
; Ordinary floating point that meets strictfp becomes constrained, on whichever side it stands.
; EXPECT module /= (fadd|fcmp|fptosi|fmul) / == 0
; EXPECT @strict /constrained/ == 4
; EXPECT @ordinary /constrained/ == 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @plain(float %x) alwaysinline {
  %sum = fadd float %x, 1.0
  %root = call float @llvm.sqrt.f32(float %sum)
  %small = fcmp olt float %root, 2.0
  %whole = fptosi float %root to i32
  %r = select i1 %small, i32 %whole, i32 0
  ret i32 %r
}

define i32 @strict(float %x) strictfp {
  %r = call i32 @plain(float %x) strictfp
  ret i32 %r
}

define internal double @careful(double %x) alwaysinline strictfp {
  %r = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %r
}

define double @ordinary(double %x) {
  %square = fmul double %x, %x
  %r = call double @careful(double %square)
  ret double %r
}
