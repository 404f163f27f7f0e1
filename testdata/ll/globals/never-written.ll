; PASSES: globalopt
; A part that nothing writes is folded, at any type. A store of another type, or at an unknown offset, may write it.
; EXPECT module /^@table = internal constant/ == 1
; EXPECT @fields /= load / == 2
; EXPECT @fields /@show\(i32 3\)/ == 1
; EXPECT @fields /@show\(i32 1065353216\)/ == 1
; EXPECT @unknown /= load / == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = internal global [2 x i32] [i32 5, i32 6]
@record = internal global { i32, i32, i32, float } { i32 1, i32 2, i32 3, float 1.0 }
@indexed = internal global { [1 x i32], i32 } { [1 x i32] [i32 1], i32 2 }

define void @fields() {
  store i32 -1, ptr getelementptr (i8, ptr @record, i64 2), align 2
  %a = load i32, ptr @record
  call void @show(i32 %a)
  %b = load i32, ptr getelementptr (i8, ptr @record, i64 4)
  call void @show(i32 %b)
  %c = load i32, ptr getelementptr (i8, ptr @record, i64 8)
  call void @show(i32 %c)
  %d = load i32, ptr getelementptr (i8, ptr @record, i64 12)
  call void @show(i32 %d)
  ret void
}

define void @unknown(i64 %i) {
  %from = getelementptr i32, ptr @table, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr [1 x i32], ptr @indexed, i64 0, i64 %i
  store i32 %x, ptr %to
  %next = load i32, ptr getelementptr (i8, ptr @indexed, i64 4)
  call void @show(i32 %next)
  ret void
}

define i32 @main() {
  call void @fields()
  call void @unknown(i64 1)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
