; PASSES: loop-unroll
; Copies of a body share one test. The original loop runs what is left over, unless nothing can be, and a check fails in the same trip.
; EXPECT @any_count /load/ >= 3
; EXPECT @multiple /load/ >= 2
; EXPECT @multiple /br i1/ == 1
; EXPECT @checked /load/ >= 3
; EXPECT @checked /label %fail/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [16 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40, i32 -11, i32 5, i32 35, i32 26, i32 31, i32 -3, i32 30, i32 24]

define i32 @any_count(ptr %words, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %more.hash, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  %scaled = mul i32 %hash, 31
  %more.hash = add i32 %scaled, %word
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.hash
}

define i32 @multiple(ptr %words) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %more.hash, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  %scaled = mul i32 %hash, 31
  %more.hash = add i32 %scaled, %word
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 16
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.hash
}

define i32 @checked(ptr %words, i64 %size, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %hash = phi i32 [ 1, %entry ], [ %more.hash, %body ]
  %inside = icmp ult i64 %i, %size
  br i1 %inside, label %body, label %fail
body:
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  %scaled = mul i32 %hash, 31
  %more.hash = add i32 %scaled, %word
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @show(i32 %hash)
  call void @exit(i32 0)
  unreachable
done:
  ret i32 %more.hash
}

declare void @exit(i32) noreturn

define i32 @main() {
  %r1 = call i32 @any_count(ptr @data, i64 0)
  call void @show(i32 %r1)
  %r2 = call i32 @any_count(ptr @data, i64 1)
  call void @show(i32 %r2)
  %r3 = call i32 @any_count(ptr @data, i64 4)
  call void @show(i32 %r3)
  %r4 = call i32 @any_count(ptr @data, i64 5)
  call void @show(i32 %r4)
  %r5 = call i32 @any_count(ptr @data, i64 6)
  call void @show(i32 %r5)
  %r6 = call i32 @any_count(ptr @data, i64 7)
  call void @show(i32 %r6)
  %r7 = call i32 @any_count(ptr @data, i64 8)
  call void @show(i32 %r7)
  %r8 = call i32 @any_count(ptr @data, i64 9)
  call void @show(i32 %r8)
  %r9 = call i32 @any_count(ptr @data, i64 16)
  call void @show(i32 %r9)
  %r10 = call i32 @multiple(ptr @data)
  call void @show(i32 %r10)
  %r11 = call i32 @checked(ptr @data, i64 16, i64 2)
  call void @show(i32 %r11)
  %r12 = call i32 @checked(ptr @data, i64 16, i64 16)
  call void @show(i32 %r12)
  %r13 = call i32 @checked(ptr @data, i64 11, i64 16)
  call void @show(i32 %r13)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
