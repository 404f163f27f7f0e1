; A program may hand the C library the state of each task, with errno in it.
; PASSES: globalopt,gvn
; EXPECT @in_a_task /load/ == 1
; EXPECT @in_a_table /load/ == 0
@tasks = internal global [2 x { i32, ptr }] zeroinitializer
@table = internal global [2 x i32] zeroinitializer
@handed = global ptr @tasks
declare double @log(double) nounwind willreturn memory(errnomem: write)

define i32 @in_a_task(double %x) {
  store i32 0, ptr @tasks
  %y = call double @log(double %x)
  %error = load i32, ptr @tasks
  ret i32 %error
}

define i32 @in_a_table(double %x) {
  store i32 0, ptr @table
  %y = call double @log(double %x)
  %first = load i32, ptr @table
  ret i32 %first
}
