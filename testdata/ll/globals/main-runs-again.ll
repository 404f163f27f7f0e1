; PASSES: internalize,default<O2>
; A main that calls itself shares its variables between its runs.
; EXPECT module /^@depth = internal global/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@depth = global i32 0

define i32 @main() {
  %old = load i32, ptr @depth
  %new = add i32 %old, 1
  store i32 %new, ptr @depth
  %deeper = icmp ult i32 %new, 3
  br i1 %deeper, label %again, label %end
again:
  %status = call i32 @main()
  br label %end
end:
  call void @show(i32 %new)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
