; PASSES: globalopt
; A call, load or store through a pointer that is null or one constant uses the constant. A compare still tells the two apart.
; EXPECT @run /call void @show/ == 1
; EXPECT @run /icmp eq ptr %hook, null/ == 1
; EXPECT @run /(load i32,|store i32 %new,) ptr @count/ == 2
; EXPECT @low /load i32, ptr %p/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@hook = internal global ptr null
@counter = internal global ptr null
@count = internal global i32 1

define void @install() {
  store ptr @show, ptr @hook
  store ptr @count, ptr @counter
  ret void
}

define void @run() {
  %hook = load ptr, ptr @hook
  %none = icmp eq ptr %hook, null
  br i1 %none, label %end, label %call
call:
  %p = load ptr, ptr @counter
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  call void %hook(i32 %new)
  br label %end
end:
  ret void
}

define i32 @low() null_pointer_is_valid {
  %p = load ptr, ptr @counter
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @main() {
  call void @run()
  call void @install()
  call void @run()
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
