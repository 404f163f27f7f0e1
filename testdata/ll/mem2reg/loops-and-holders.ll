; PASSES: mem2reg
; Only the counter needs a phi. The slot behind %holder qualifies once %holder is gone,
; and the volatile one never does.

define i32 @f(i32 %n) {
entry:
  %i = alloca i32
  %same = alloca i32
  %inner = alloca i32
  %holder = alloca ptr
  %watched = alloca i32
  store i32 0, ptr %i
  store i32 %n, ptr %same
  store ptr %inner, ptr %holder
  br label %loop
loop:
  %old = load i32, ptr %i
  %new = add i32 %old, 1
  store i32 %new, ptr %i
  %limit = load i32, ptr %same
  store i32 %limit, ptr %same
  store volatile i32 %new, ptr %watched
  %more = icmp slt i32 %new, %limit
  br i1 %more, label %loop, label %exit
exit:
  %p = load ptr, ptr %holder
  store i32 %new, ptr %p
  %r = load i32, ptr %inner
  ret i32 %r
}
