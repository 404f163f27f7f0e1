; PASSES: licm

declare void @llvm.sideeffect() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; The inner loop makes progress, so it may run forever, and the division never.
define void @after_side_effect(i1 %spin, i1 %more, i32 %x, i32 %y, ptr %p) mustprogress {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @llvm.sideeffect()
  br i1 %spin, label %inner, label %latch
latch:
  %q = udiv i32 %x, %y
  store volatile i32 %q, ptr %p
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @after_volatile_fill(i1 %spin, i1 %more, i32 %x, i32 %y, ptr %p) mustprogress {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  br i1 %spin, label %inner, label %latch
latch:
  %q = udiv i32 %x, %y
  store volatile i32 %q, ptr %p
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @after_plain_fill(i1 %spin, i1 %more, i32 %x, i32 %y, ptr %p) mustprogress {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  br i1 %spin, label %inner, label %latch
latch:
  %q = udiv i32 %x, %y
  store volatile i32 %q, ptr %p
  br i1 %more, label %outer, label %exit
exit:
  ret void
}
