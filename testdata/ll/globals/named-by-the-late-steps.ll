; PASSES: default<O2>
; @bump has a block whose address is taken, so it does not wait for the other functions. Its late steps make it name @count,
; and leave @where unused.
; EXPECT module /^@count = .*global/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@count = internal global i32 0
@resume = global ptr blockaddress(@bump, %go)

define internal ptr @where() noinline {
  ret ptr @count
}

define i32 @bump() noinline {
  %target = load volatile ptr, ptr @resume
  indirectbr ptr %target, [label %go, label %stop]
go:
  %p = call ptr @where()
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret i32 %new
stop:
  ret i32 0
}

define i32 @main() {
  %first = call i32 @bump()
  %second = call i32 @bump()
  call void @show(i32 %second)
  %total = load i32, ptr @count
  call void @show(i32 %total)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
