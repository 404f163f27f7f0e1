; The uses of a select behind its branch are replaced all at once or not at all. A few at a time would take quadratic work.
; PASSES: instcombine
; EXPECT @few /select/ == 0
; EXPECT @many /select/ == 1
declare void @use(...)

define void @few(i1 %c, i32 %x, i32 %y) {
entry:
  %s = select i1 %c, i32 %x, i32 %y
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i32 %s, i32 %s)
  ret void
no:
  call void (...) @use(i32 %s)
  ret void
}

define void @many(i1 %c, i32 %x, i32 %y) {
entry:
  %s = select i1 %c, i32 %x, i32 %y
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s, i32 %s)
  ret void
no:
  call void (...) @use(i32 %s)
  ret void
}
