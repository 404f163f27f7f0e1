; PASSES: default<O2>
; llvm.fptrunc.round is not fptrunc. The output must be valid.
; EXPECT @caller /call .*@callee/ == 0
define internal half @callee(float %x) alwaysinline {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %r
}
define half @caller(float %x) strictfp {
  %r = call half @callee(float %x) strictfp
  ret half %r
}
declare half @llvm.fptrunc.round.f16.f32(float, metadata)
