; The slot's address is published after the call, but a longjmp brings the call round again.

@published = global ptr null
@env = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)

define void @poke() {
entry:
  %p = load ptr, ptr @published
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %write
write:
  store i32 0, ptr %p
  br label %done
done:
  ret void
}

define i32 @main() {
entry:
  %slot = alloca i32
  %round = call i32 @_setjmp(ptr @env)
  store i32 1, ptr %slot
  call void @poke()
  %status = load i32, ptr %slot
  %first = icmp eq i32 %round, 0
  br i1 %first, label %retry, label %done
retry:
  store ptr %slot, ptr @published
  call void @longjmp(ptr @env, i32 1)
  unreachable
done:
  ret i32 %status
}
