; PASSES: inline,function-specialization,deadargelim
; The call of itself goes to a copy, whose noundef parameter may not get poison. And a copy of @llvm is no intrinsic.
; EXPECT module /poison\)|poison,/ == 0
; EXPECT @llvm /call void @_llvm\.one\(/ == 1
declare void @effect(i32)

define internal void @one(i32 %x) {
  call void @effect(i32 %x)
  ret void
}

define internal void @llvm(ptr %f, i32 noundef %idle, i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %fewer = sub i32 %n, 1
  call void @llvm(ptr @one, i32 noundef %idle, i32 %fewer)
  call void %f(i32 %n)
  br label %end
end:
  ret void
}

define void @top(ptr %f, i32 %i, i32 %n) {
  call void @llvm(ptr %f, i32 %i, i32 %n)
  ret void
}
