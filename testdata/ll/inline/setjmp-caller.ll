; PASSES: inline
; @f does not call setjmp, so its slot keeps its value across the longjmp without being volatile.
; Inlining @attempt and then promoting the slot would bring back the value from before the jump.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@env = global [64 x i64] zeroinitializer, align 16

define internal void @attempt(ptr %progress) {
entry:
  %again = call i32 @_setjmp(ptr @env) returns_twice
  %first = icmp eq i32 %again, 0
  br i1 %first, label %work, label %done
work:
  store i32 3, ptr %progress, align 4
  call void @longjmp(ptr @env, i32 1)
  unreachable
done:
  ret void
}

define i32 @f() noinline {
  %progress = alloca i32, align 4
  store i32 0, ptr %progress, align 4
  call void @attempt(ptr %progress)
  %v = load i32, ptr %progress, align 4
  ret i32 %v
}

define i32 @main() {
entry:
  %got1 = call i32 @f()
  %bad1 = icmp ne i32 %got1, 3
  %status = zext i1 %bad1 to i32
  ret i32 %status
}

declare i32 @_setjmp(ptr) nounwind returns_twice
declare void @longjmp(ptr, i32) noreturn nounwind
