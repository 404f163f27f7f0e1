; PASSES: inline
; The loop of @fill is smaller than its call, but each copy of it would grow once it is vectorized.
; EXPECT @many /call void @fill/ == 16
; EXPECT @variable /call void @fill/ == 16
; EXPECT @small /call void @fill/ == 0
; EXPECT @once /call void @fill/ == 0
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %to, i64 %i
  store i32 %value, ptr %p
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @many(ptr %to) {
  call void @fill(ptr %to, i32 1, i64 1, i64 1, i64 1000)
  call void @fill(ptr %to, i32 2, i64 2, i64 1, i64 1000)
  call void @fill(ptr %to, i32 3, i64 3, i64 1, i64 1000)
  call void @fill(ptr %to, i32 4, i64 4, i64 1, i64 1000)
  call void @fill(ptr %to, i32 5, i64 5, i64 1, i64 1000)
  call void @fill(ptr %to, i32 6, i64 6, i64 1, i64 1000)
  call void @fill(ptr %to, i32 7, i64 7, i64 1, i64 1000)
  call void @fill(ptr %to, i32 8, i64 8, i64 1, i64 1000)
  call void @fill(ptr %to, i32 9, i64 9, i64 1, i64 1000)
  call void @fill(ptr %to, i32 10, i64 10, i64 1, i64 1000)
  call void @fill(ptr %to, i32 11, i64 11, i64 1, i64 1000)
  call void @fill(ptr %to, i32 12, i64 12, i64 1, i64 1000)
  call void @fill(ptr %to, i32 13, i64 13, i64 1, i64 1000)
  call void @fill(ptr %to, i32 14, i64 14, i64 1, i64 1000)
  call void @fill(ptr %to, i32 15, i64 15, i64 1, i64 1000)
  call void @fill(ptr %to, i32 16, i64 16, i64 1, i64 1000)
  ret void
}

define void @once(ptr %to) {
  call void @fill(ptr %to, i32 1, i64 0, i64 1, i64 1000)
  ret void
}

define void @variable(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end) {
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  call void @fill(ptr %to, i32 %value, i64 %from, i64 %step, i64 %end)
  ret void
}

define void @small(ptr %to) optsize {
  call void @fill(ptr %to, i32 1, i64 0, i64 1, i64 1000)
  ret void
}
