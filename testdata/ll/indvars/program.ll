; PASSES: constraint-elimination,indvars<exit-tests>
; A counter is widened, its range decides a compare, and its test becomes an inequality. One that wraps stays narrow.
; EXPECT @widened /phi i64/ == 1
; EXPECT @widened:loop /sext/ == 0
; EXPECT @decided /icmp ult i32 %i, 100/ == 0
; EXPECT @inclusive /icmp ne/ == 1
; EXPECT @wraps /phi i8/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [8 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40]

define i32 @widened(ptr %middle, i32 %from, i32 %to) {
entry:
  %any = icmp slt i32 %from, %to
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more.total, %loop ]
  %index = sext i32 %i to i64
  %at = getelementptr i32, ptr %middle, i64 %index
  %word = load i32, ptr %at
  %more.total = add i32 %total, %word
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %to
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ -1, %entry ], [ %more.total, %loop ]
  ret i32 %result
}

define i32 @decided() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more.total, %loop ]
  %always = icmp ult i32 %i, 100
  %all.but.last = icmp ult i32 %i, 99
  %a = select i1 %always, i32 1, i32 50000
  %b = select i1 %all.but.last, i32 %a, i32 1000
  %more.total = add i32 %total, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.total
}

define i32 @inclusive(i32 %last) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %product = phi i32 [ 1, %entry ], [ %more.product, %loop ]
  %more.product = mul i32 %product, %i
  %next = add nsw i32 %i, 1
  %more = icmp sle i32 %next, %last
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.product
}

define i32 @wraps(i8 %from, i8 %to) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %more.total, %loop ]
  %wide = sext i8 %i to i64
  %more.total = add i64 %total, %wide
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %to
  br i1 %more, label %loop, label %done
done:
  %result = trunc i64 %more.total to i32
  ret i32 %result
}

define i32 @main() {
  %r1 = call i32 @widened(ptr getelementptr (i32, ptr @data, i64 4), i32 -4, i32 3)
  call void @show(i32 %r1)
  %r2 = call i32 @widened(ptr @data, i32 2, i32 3)
  call void @show(i32 %r2)
  %r3 = call i32 @widened(ptr @data, i32 3, i32 3)
  call void @show(i32 %r3)
  %r4 = call i32 @decided()
  call void @show(i32 %r4)
  %r5 = call i32 @inclusive(i32 -2)
  call void @show(i32 %r5)
  %r6 = call i32 @inclusive(i32 1)
  call void @show(i32 %r6)
  %r7 = call i32 @inclusive(i32 2)
  call void @show(i32 %r7)
  %r8 = call i32 @inclusive(i32 6)
  call void @show(i32 %r8)
  %r9 = call i32 @wraps(i8 125, i8 -126)
  call void @show(i32 %r9)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
