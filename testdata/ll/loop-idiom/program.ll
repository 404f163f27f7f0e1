; PASSES: loop-idiom
; Loops that fill or copy become calls of the same extent. One that leaves gaps, or whose ends may overlap, stays.
; EXPECT @fill /llvm.memset/ == 1
; EXPECT @fill /store/ == 0
; EXPECT @copy /llvm.memcpy/ == 1
; EXPECT @copy /store/ == 0
; EXPECT @gaps /store/ == 1
; EXPECT @overlapping /store/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [8 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40]
@result = global [8 x i32] zeroinitializer

define void @fill(ptr %to, i64 %first, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 -1, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @copy(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from.at = getelementptr inbounds i32, ptr %from, i64 %i
  %to.at = getelementptr inbounds i32, ptr %to, i64 %i
  %word = load i32, ptr %from.at
  store i32 %word, ptr %to.at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @gaps(ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 0, ptr %at
  %next = add nuw i64 %i, 2
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @overlapping(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from.at = getelementptr inbounds i32, ptr %from, i64 %i
  %to.at = getelementptr inbounds i32, ptr %to, i64 %i
  %word = load i32, ptr %from.at
  store i32 %word, ptr %to.at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  call void @fill(ptr @result, i64 2, i64 5)
  call void @fill(ptr @result, i64 6, i64 0)
  call void @show_all(ptr @result, i64 8)
  call void @copy(ptr @result, ptr @data, i64 4)
  call void @show_all(ptr @result, i64 8)
  call void @gaps(ptr @result, i64 5)
  call void @show_all(ptr @result, i64 8)
  call void @overlapping(ptr getelementptr (i32, ptr @data, i64 1), ptr @data, i64 4)
  call void @show_all(ptr @data, i64 8)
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
