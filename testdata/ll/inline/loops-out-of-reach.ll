; PASSES: inline
; The loops of @clear count against a call only if its arguments can reach them.
; EXPECT @skips /call void @clear/ == 0
; EXPECT @enters /call void @clear/ == 1
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @note(i32)

define void @clear(i1 %wanted, ptr %a, ptr %b, ptr %c, i64 %n) {
entry:
  br i1 %wanted, label %first, label %done
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %pa = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %pa
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, %n
  br i1 %i.more, label %first, label %second
second:
  %j = phi i64 [ 0, %first ], [ %j.next, %second ]
  %pb = getelementptr i32, ptr %b, i64 %j
  store i32 2, ptr %pb
  %j.next = add i64 %j, 1
  %j.more = icmp ult i64 %j.next, %n
  br i1 %j.more, label %second, label %third
third:
  %k = phi i64 [ 0, %second ], [ %k.next, %third ]
  %pc = getelementptr i32, ptr %c, i64 %k
  store i32 3, ptr %pc
  %k.next = add i64 %k, 1
  %k.more = icmp ult i64 %k.next, %n
  br i1 %k.more, label %third, label %done
done:
  call void @note(i32 1)
  call void @note(i32 2)
  call void @note(i32 3)
  ret void
}

define void @skips(ptr %a, ptr %b, ptr %c, i64 %n) {
  call void @clear(i1 false, ptr %a, ptr %b, ptr %c, i64 %n)
  ret void
}

define void @enters(ptr %a, ptr %b, ptr %c, i64 %n) {
  call void @clear(i1 true, ptr %a, ptr %b, ptr %c, i64 %n)
  ret void
}
