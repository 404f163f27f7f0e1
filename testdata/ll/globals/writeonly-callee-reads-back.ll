; PASSES: ipsccp,globalopt<late>
; A writeonly parameter may be read once it has been written.
; EXPECT @echo /store i32 %x, ptr @scratch/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@scratch = internal global i32 0

define internal i32 @echo(ptr nocapture writeonly %p, i32 %x) noinline {
  store i32 %x, ptr %p
  %back = load i32, ptr %p
  ret i32 %back
}

define i32 @main() {
  %a = call i32 @echo(ptr @scratch, i32 1)
  %b = call i32 @echo(ptr @scratch, i32 2)
  call void @show(i32 %b)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
