; PASSES: inline
; An inlined byval parameter needs a copy of its own: when the callee writes it,
; and also when it only reads it but changes the original by another name.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@origin = global [2 x i64] [i64 4, i64 0], align 8

define internal i64 @spend(ptr byval([2 x i64]) align 8 %copy) alwaysinline {
  %v = load i64, ptr %copy, align 8
  store i64 0, ptr %copy, align 8
  ret i64 %v
}

define internal i64 @read_late(ptr readonly byval([2 x i64]) align 8 %copy) alwaysinline {
  store i64 50, ptr @origin, align 8
  %v = load i64, ptr %copy, align 8
  ret i64 %v
}

define i64 @twice(ptr %p) noinline {
  %a = call i64 @spend(ptr byval([2 x i64]) align 8 %p)
  %b = call i64 @spend(ptr byval([2 x i64]) align 8 %p)
  %s = add i64 %a, %b
  ret i64 %s
}

define i64 @before(ptr %p) noinline {
  %v = call i64 @read_late(ptr byval([2 x i64]) align 8 %p)
  ret i64 %v
}

define i32 @main() {
entry:
  %got1 = call i64 @twice(ptr @origin)
  %bad1 = icmp ne i64 %got1, 8
  %got2 = call i64 @before(ptr @origin)
  %bad2 = icmp ne i64 %got2, 4
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
