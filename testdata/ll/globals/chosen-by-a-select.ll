; PASSES: globalopt
; Nothing reads @unread, but its store is also the one to @kept. A load through a select does not make a variable written.
; EXPECT @put /store i32/ == 1
; EXPECT module /^@(low|high) = internal constant/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@unread = internal global i32 0
@kept = internal global i32 0
@low = internal global i32 1
@high = internal global i32 2

define void @put(i1 %keep) {
  %from = select i1 %keep, ptr @high, ptr @low
  %x = load i32, ptr %from
  %to = select i1 %keep, ptr @kept, ptr @unread
  store i32 %x, ptr %to
  ret void
}

define i32 @main() {
  call void @put(i1 true)
  %x = load i32, ptr @kept
  call void @show(i32 %x)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
