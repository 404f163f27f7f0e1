; A module that is itself the C library may keep errno under any name.
; PASSES: gvn
; EXPECT @failed /load/ == 1
@last_error = global i32 0
declare double @log(double) nounwind willreturn memory(errnomem: write)

define ptr @__errno_location() {
  ret ptr @last_error
}

define i32 @failed(double %x) {
  store i32 0, ptr @last_error
  %y = call double @log(double %x)
  %error = load i32, ptr @last_error
  ret i32 %error
}
