; Once @keep is hoisted, the slot is captured above the branch, and the loads still cannot pass @poke.
; PASSES: gvn-hoist

define i32 @f(i1 %c) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br i1 %c, label %l, label %r
l:
  call void @keep(ptr %slot)
  call void @poke(i32 1)
  %a = load i32, ptr %slot
  ret i32 %a
r:
  call void @keep(ptr %slot)
  call void @poke(i32 2)
  %b = load i32, ptr %slot
  ret i32 %b
}

declare void @keep(ptr) nounwind willreturn
declare void @poke(i32) nounwind willreturn
