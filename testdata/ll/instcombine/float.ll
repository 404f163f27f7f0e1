; PASSES: instcombine
declare double @sqrt(double)
declare double @pow(double, double)

define float @half(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 0.5
  %r = fptrunc double %product to float
  ret float %r
}

define float @kept_tenth(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 0.1
  %r = fptrunc double %product to float
  ret float %r
}

define i1 @below(float %x) {
  %wide = fpext float %x to double
  %r = fcmp olt double %wide, 2.5
  ret i1 %r
}

define half @negations(half %x, half %y, half %z) {
  %nx = fneg half %x
  %ny = fneg half %y
  %product = fmul half %nx, %ny
  %sum = fadd half %nx, %product
  %r = fsub half %sum, %ny
  ret half %r
}

define float @rounded(float %x) {
  %c = fcmp olt float %x, 0.0
  %down = fsub float %x, 0.5
  %up = fadd float %x, 0.5
  %r = select i1 %c, float %down, float %up
  ret float %r
}

define double @length(double %x, double %y) {
  %xx = call double @pow(double %x, double 2.0)
  %yy = fmul double %y, %y
  %sum = fadd double %xx, %yy
  %r = call double @sqrt(double %sum)
  ret double %r
}

define double @kept_may_set_errno(double %x, double %y) {
  %xy = fmul double %x, %y
  %r = call double @sqrt(double %xy)
  ret double %r
}

define i1 @ordered(double %x, double %y) {
  %below = fcmp ole double %x, %y
  %above = fcmp ole double %y, %x
  %r = or i1 %below, %above
  ret i1 %r
}
