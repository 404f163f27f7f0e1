; PASSES: default<O2>
; The constrained lrint and lround take no vectors. The output must be valid.
; EXPECT @caller /call .*@callee/ == 0
define internal <2 x i64> @callee(<2 x double> %x) alwaysinline {
  %r = call <2 x i64> @llvm.lrint.v2i64.v2f64(<2 x double> %x)
  ret <2 x i64> %r
}
define <2 x i64> @caller(<2 x double> %x) strictfp {
  %r = call <2 x i64> @callee(<2 x double> %x) strictfp
  ret <2 x i64> %r
}
declare <2 x i64> @llvm.lrint.v2i64.v2f64(<2 x double>)
