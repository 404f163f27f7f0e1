; PASSES: loop-deletion
; A loop without effect goes, and its counters' last values are computed. One that stores stays.
; EXPECT @idle /phi|br i1/ == 0
; EXPECT @last_value /phi|br i1/ == 0
; EXPECT @stores /br i1/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [4 x i32] [i32 -6, i32 4, i32 28, i32 13]

define i32 @idle(i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %square = mul i64 %i, %i
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

define i32 @last_value(i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ %x, %entry ], [ %more.total, %loop ]
  %more.total = add i32 %total, 3
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.total
}

define void @stores(ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 9, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  %r1 = call i32 @idle(i64 5, i32 17)
  call void @show(i32 %r1)
  %r2 = call i32 @last_value(i64 0, i32 10)
  call void @show(i32 %r2)
  %r3 = call i32 @last_value(i64 1, i32 10)
  call void @show(i32 %r3)
  %r4 = call i32 @last_value(i64 2, i32 10)
  call void @show(i32 %r4)
  %r5 = call i32 @last_value(i64 1000, i32 -10)
  call void @show(i32 %r5)
  call void @stores(ptr @data, i64 3)
  call void @show_all(ptr @data, i64 4)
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
