; LLVM 23's byte types, float literals and attributes. Equal literals merge however they are
; spelled, different NaNs do not, and a forwarded literal keeps its meaning.
; LLVM: 23

declare void @use(...)

define b8 @bytes(ptr nofree dead_on_return(4) %p) noipa flatten nooutline denormal_fpenv(preservesign) {
  %a = load b8, ptr %p
  %b = load b8, ptr %p
  %n = bitcast b8 %b to i8
  call void (...) @use(i8 %n, b8 %a)
  ret b8 %b
}

define void @floats(ptr %p, double %x, float %y) {
  %a = fadd double %x, f0x4008000000000000
  %b = fadd double %x, 0x1.8p+1
  %c = fadd double %x, 3.0
  %top = fmul double %x, +inf
  %again = fmul double %x, +inf
  %bottom = fmul double %x, -inf
  %quiet = fadd float %y, +qnan
  %loud = fadd float %y, +snan(0x1)
  store float f0x0D91A2B4, ptr %p
  %tiny = load float, ptr %p
  store float 1.000000e-01, ptr %p
  %tenth = load float, ptr %p
  store x86_fp80 1.100000e+00, ptr %p
  %long = load x86_fp80, ptr %p
  call void (...) @use(double %a, double %b, double %c, double %top, double %again, double %bottom, float %quiet, float %loud, float %tiny, float %tenth, x86_fp80 %long)
  ret void
}
