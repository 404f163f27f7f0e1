; PASSES: internalize,globalopt,globalopt<late>
; main sets @size before anything can read it. A callee reads @early too soon, a constructor @boot, and @maybe is not always set.
; EXPECT @report /@show\(i32 10\)/ == 1
; EXPECT @report /= load / == 3

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@size = global i32 0
@early = global i32 0
@boot = global i32 0
@maybe = global i32 0
@never = global i1 false
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

define void @construct() {
  %x = load i32, ptr @boot
  call void @show(i32 %x)
  ret void
}

define void @peek() {
  %x = load i32, ptr @early
  call void @show(i32 %x)
  ret void
}

define void @report() {
  %a = load i32, ptr @size
  call void @show(i32 %a)
  %b = load i32, ptr @early
  call void @show(i32 %b)
  %c = load i32, ptr @boot
  call void @show(i32 %c)
  %d = load i32, ptr @maybe
  call void @show(i32 %d)
  ret void
}

define i32 @main() {
  call void @peek()
  store i32 10, ptr @size
  store i32 11, ptr @early
  store i32 12, ptr @boot
  %set = load volatile i1, ptr @never
  br i1 %set, label %then, label %end
then:
  store i32 13, ptr @maybe
  br label %end
end:
  call void @report()
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
