; Another module may define the accessor of errno, and have it return this variable.
; EXPECT @failed /= load / == 1
; EXPECT @aliased /= load / == 1
; PASSES: default<O2>
@status = global i32 0
@hidden = internal global i32 0
@named = alias i32, ptr @hidden

declare double @log(double) nounwind willreturn memory(errnomem: write)

define i32 @failed(double %x, ptr %out) {
  store i32 0, ptr @status
  %y = call double @log(double %x)
  %s = load i32, ptr @status
  store double %y, ptr %out
  ret i32 %s
}

define i32 @aliased(double %x, ptr %out) {
  store i32 0, ptr @hidden
  %y = call double @log(double %x)
  %s = load i32, ptr @hidden
  store double %y, ptr %out
  ret i32 %s
}
