; PASSES: default<O2>
; The constrained powi takes only an i32 exponent. The output must be valid.
; EXPECT @caller /call .*@callee/ == 0
define internal float @callee(float %x) alwaysinline {
  %r = call float @llvm.powi.f32.i16(float %x, i16 77)
  ret float %r
}
define float @caller(float %x) strictfp {
  %r = call float @callee(float %x) strictfp
  ret float %r
}
declare float @llvm.powi.f32.i16(float, i16)
