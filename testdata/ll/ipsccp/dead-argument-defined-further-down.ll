; PASSES: deadargelim
; A call that only feeds a dead argument goes before its own turn comes.
; EXPECT @f /call/ == 1
declare void @effect()

define internal i32 @pure(i32 %x, i32 %unused) nounwind willreturn memory(none) {
  ret i32 %x
}

define internal void @sink(i32 %unused) {
  call void @effect()
  ret void
}

define void @f(i32 %x) {
entry:
  br label %first
second:
  call void @sink(i32 %v)
  ret void
first:
  %v = call i32 @pure(i32 %x, i32 1)
  br label %second
}
