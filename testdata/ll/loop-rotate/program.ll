; PASSES: loop-rotate
; The test moves to the bottom, and a copy of it guards the loop. The header's work is done as often as before.
; EXPECT @sum:entry /icmp/ == 1
; EXPECT @sum /icmp/ == 2
; EXPECT @length:entry /load/ == 1
; EXPECT @length /store/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [8 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40]
@tests = global i32 0

define i32 @sum(ptr %words, i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more.total, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  %more.total = add i32 %total, %word
  %next = add i64 %i, 1
  br label %test
done:
  ret i32 %total
}

define i32 @length(ptr %words, i32 %limit) {
entry:
  br label %test
test:
  %p = phi ptr [ %words, %entry ], [ %next, %body ]
  %count = phi i32 [ 1, %entry ], [ %more.count, %body ]
  store i32 %count, ptr @tests
  %word = load i32, ptr %p
  %small = icmp slt i32 %word, %limit
  br i1 %small, label %body, label %done
body:
  %next = getelementptr i32, ptr %p, i64 1
  %more.count = add i32 %count, 1
  br label %test
done:
  ret i32 %word
}

define i32 @main() {
  %r1 = call i32 @sum(ptr null, i64 0)
  call void @show(i32 %r1)
  %r2 = call i32 @sum(ptr @data, i64 1)
  call void @show(i32 %r2)
  %r3 = call i32 @sum(ptr @data, i64 8)
  call void @show(i32 %r3)
  %r4 = call i32 @length(ptr @data, i32 -100)
  call void @show(i32 %r4)
  call void @show_all(ptr @tests, i64 1)
  %r5 = call i32 @length(ptr @data, i32 20)
  call void @show(i32 %r5)
  call void @show_all(ptr @tests, i64 1)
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
