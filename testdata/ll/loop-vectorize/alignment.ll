; A vector is as aligned as its object, its first offset and the rows before it all are.
; PASSES: loop-vectorize
; EXPECT @aligned /load <.*align 16/ == 1
; EXPECT @odd_start /load <.*align 4/ == 1
; EXPECT @odd_rows /load <.*align 8/ == 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = global [65536 x i32] zeroinitializer, align 16

define void @aligned(i64 %row) {
entry:
  %skip = mul nsw i64 %row, 1024
  %first = add nsw i64 %skip, 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = add nsw i64 %first, %i
  %p = getelementptr inbounds i32, ptr @table, i64 %at
  %x = load i32, ptr %p, align 4
  %y = add i32 %x, 3
  store i32 %y, ptr %p, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @odd_start(i64 %row) {
entry:
  %skip = mul nsw i64 %row, 1024
  %first = add nsw i64 %skip, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = add nsw i64 %first, %i
  %p = getelementptr inbounds i32, ptr @table, i64 %at
  %x = load i32, ptr %p, align 4
  %y = add i32 %x, 3
  store i32 %y, ptr %p, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @odd_rows(i64 %row) {
entry:
  %skip = mul nsw i64 %row, 1026
  %first = add nsw i64 %skip, 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = add nsw i64 %first, %i
  %p = getelementptr inbounds i32, ptr @table, i64 %at
  %x = load i32, ptr %p, align 4
  %y = add i32 %x, 3
  store i32 %y, ptr %p, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret void
}
