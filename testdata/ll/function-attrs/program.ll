; PASSES: inferattrs,function-attrs,gvn
; Calls of a function that only reads, by its body or by its name in the C library, are merged until something writes.
; EXPECT @by_body /@first/ == 2
; EXPECT @by_name /@strlen/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@text = global [6 x i8] c"hello\00"

declare i64 @strlen(ptr)

define i32 @first(ptr %p) {
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

define i32 @by_body(ptr %p) {
  %a = call i32 @first(ptr %p)
  %b = call i32 @first(ptr %p)
  store i8 74, ptr %p
  %c = call i32 @first(ptr %p)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}

define i32 @by_name(ptr %p) {
  %a = call i64 @strlen(ptr %p)
  %b = call i64 @strlen(ptr %p)
  %third = getelementptr i8, ptr %p, i64 2
  store i8 0, ptr %third
  %c = call i64 @strlen(ptr %p)
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  %result = trunc i64 %abc to i32
  ret i32 %result
}

define i32 @main() {
  %r1 = call i32 @by_body(ptr @text)
  call void @show(i32 %r1)
  %r2 = call i32 @by_name(ptr @text)
  call void @show(i32 %r2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
