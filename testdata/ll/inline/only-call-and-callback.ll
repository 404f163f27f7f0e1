; PASSES: inline,globaldce
; @each is large, but has one call. That makes its call of the callback direct, which then gets its turn.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @note(i32)

define internal i32 @double(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @each(ptr %callback, i32 %x) {
  call void @note(i32 1)
  call void @note(i32 2)
  call void @note(i32 3)
  call void @note(i32 4)
  call void @note(i32 5)
  call void @note(i32 6)
  call void @note(i32 7)
  call void @note(i32 8)
  call void @note(i32 9)
  call void @note(i32 10)
  call void @note(i32 11)
  call void @note(i32 12)
  call void @note(i32 13)
  call void @note(i32 14)
  call void @note(i32 15)
  call void @note(i32 16)
  %r = call i32 %callback(i32 %x)
  ret i32 %r
}

define i32 @f(i32 %x) {
  %r = call i32 @each(ptr @double, i32 %x)
  ret i32 %r
}
