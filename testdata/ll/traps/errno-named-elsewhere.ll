; Another module may define the accessor of errno, and have it return this variable.
; EXPECT @failed /= load / == 1
@status = global i32 0

declare double @log(double) nounwind willreturn memory(errnomem: write)

define i32 @failed(double %x, ptr %out) {
  store i32 0, ptr @status
  %y = call double @log(double %x)
  %s = load i32, ptr @status
  store double %y, ptr %out
  ret i32 %s
}
