; PASSES: default<O2>
; llvm.fptosi.sat is not fptosi: inlined into a strictfp caller, it must still saturate.
; EXPECT @caller /constrained.fptosi/ == 0
target triple = "x86_64-unknown-linux-gnu"
@big = global double 1.0e20
define internal i32 @sat(double %x) alwaysinline {
  %r = call i32 @llvm.fptosi.sat.i32.f64(double %x)
  ret i32 %r
}
define i32 @caller(double %x) strictfp noinline {
  %r = call i32 @sat(double %x) strictfp
  ret i32 %r
}
define i32 @main() {
  %x = load volatile double, ptr @big
  %r = call i32 @caller(double %x)
  %bad = icmp ne i32 %r, 2147483647
  %z = zext i1 %bad to i32
  ret i32 %z
}
declare i32 @llvm.fptosi.sat.i32.f64(double)
