; PASSES: dce
; Unused values go, though they keep each other alive round a loop. A call with an effect stays.
; EXPECT @f /%unused/ == 0
; EXPECT @f /call/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @noisy(i32 %x) {
  call void @show(i32 %x)
  ret i32 %x
}

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %unused = phi i32 [ 1, %entry ], [ %unused.next, %loop ]
  %echo = call i32 @noisy(i32 %i)
  %unused.next = mul i32 %unused, %echo
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i32 @main() {
  %r1 = call i32 @f(i32 3)
  call void @show(i32 %r1)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
