; PASSES: gvn
; A load and a product are reused across a branch. A store that may alias keeps the last load.
; EXPECT @f /load/ == 2
; EXPECT @f /mul/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [2 x i32] [i32 -6, i32 4]

define i32 @f(ptr %p, ptr %q, i1 %verbose) {
entry:
  %a = load i32, ptr %p
  %x = mul i32 %a, 3
  br i1 %verbose, label %note, label %done
note:
  %b = load i32, ptr %p
  %y = mul i32 3, %b
  store i32 %y, ptr %q
  br label %done
done:
  %c = load i32, ptr %p
  %sum = add i32 %x, %c
  ret i32 %sum
}

define i32 @main() {
  %r1 = call i32 @f(ptr @data, ptr @data, i1 false)
  call void @show(i32 %r1)
  %r2 = call i32 @f(ptr @data, ptr @data, i1 true)
  call void @show(i32 %r2)
  %r3 = call i32 @f(ptr @data, ptr getelementptr (i32, ptr @data, i64 1), i1 true)
  call void @show(i32 %r3)
  call void @show_all(ptr @data, i64 2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define void @show_all(ptr %words, i64 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  call void @show(i32 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
