; PASSES: loop-unroll-full
; Short loops are unrolled, whatever the form of the counter. Each copy keeps its early exit.
; EXPECT @four /load/ == 4
; EXPECT @four /phi|br i1/ == 0
; EXPECT @doubling /load/ == 3
; EXPECT @doubling /phi|br i1/ == 0
; EXPECT @search /load/ == 3

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [8 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40]

define i32 @four(ptr %words) {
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
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.hash
}

define i32 @doubling(ptr %words) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %more.hash, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  %scaled = mul i32 %hash, 31
  %more.hash = add i32 %scaled, %word
  %next = shl i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.hash
}

define i32 @search(ptr %words, i32 %wanted) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %words, i32 %i
  %word = load i32, ptr %at
  %found = icmp eq i32 %word, %wanted
  br i1 %found, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  %index = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %index
}

define i32 @main() {
  %r1 = call i32 @four(ptr @data)
  call void @show(i32 %r1)
  %r2 = call i32 @doubling(ptr @data)
  call void @show(i32 %r2)
  %r3 = call i32 @search(ptr @data, i32 -6)
  call void @show(i32 %r3)
  %r4 = call i32 @search(ptr @data, i32 4)
  call void @show(i32 %r4)
  %r5 = call i32 @search(ptr @data, i32 28)
  call void @show(i32 %r5)
  %r6 = call i32 @search(ptr @data, i32 13)
  call void @show(i32 %r6)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
