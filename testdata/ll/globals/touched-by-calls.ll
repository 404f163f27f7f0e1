; PASSES: internalize,globalopt,gvn
; No pointer from elsewhere aliases @count, and only the calls that lead to it touch it. Unknown code may call @compare.
; EXPECT @quiet /= load / == 0
; EXPECT @bumped /= load / == 1
; EXPECT @sorted /= load i32, ptr @compared/ == 1
; EXPECT @sorted /= load i32, ptr @count/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@count = global i32 0
@compared = global i32 0

declare void @qsort(ptr, i64, i64, ptr)

define void @bump() {
  %old = load i32, ptr @count
  %new = add i32 %old, 1
  store i32 %new, ptr @count
  ret void
}

define void @bumpIndirectly() {
  call void @bump()
  ret void
}

define i32 @compare(ptr %a, ptr %b) {
  store i32 1, ptr @compared
  ret i32 0
}

define void @quiet(ptr %p) {
  store i32 3, ptr @count
  store i64 0, ptr %p
  store i32 4, ptr %p
  call void @show(i32 0)
  %x = load i32, ptr @count
  call void @show(i32 %x)
  ret void
}

define void @bumped() {
  store i32 5, ptr @count
  call void @bumpIndirectly()
  %x = load i32, ptr @count
  call void @show(i32 %x)
  ret void
}

define void @sorted(ptr %p) {
  store i32 7, ptr @count
  store i32 0, ptr @compared
  call void @qsort(ptr %p, i64 2, i64 4, ptr @compare)
  %x = load i32, ptr @count
  call void @show(i32 %x)
  %y = load i32, ptr @compared
  call void @show(i32 %y)
  ret void
}

define i32 @main() {
  %pair = alloca i64
  call void @quiet(ptr %pair)
  call void @bumped()
  call void @sorted(ptr %pair)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
