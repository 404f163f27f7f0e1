; PASSES: default<O2>
; A nounwind call that is not willreturn may leave by longjmp, and the caller then sees memory.
; So a store through a noalias parameter may not be sunk to the exits of the loop past such a call.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@env = global [64 x i64] zeroinitializer, align 16
@done = global i32 0
@rounds = global i32 100

declare i32 @_setjmp(ptr) returns_twice nounwind
declare void @longjmp(ptr, i32) noreturn nounwind

define void @check(i32 %i) noinline nounwind {
entry:
  %bad = icmp eq i32 %i, 5
  br i1 %bad, label %fail, label %fine
fail:
  call void @longjmp(ptr @env, i32 1)
  unreachable
fine:
  ret void
}

define void @work(ptr noalias %count, i32 %n) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  call void @check(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %out
out:
  ret void
}

define i32 @main() {
entry:
  %jumped = call i32 @_setjmp(ptr @env) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %run, label %after
run:
  %n = load volatile i32, ptr @rounds
  call void @work(ptr @done, i32 %n)
  br label %after
after:
  %got = load volatile i32, ptr @done
  %bad = icmp ne i32 %got, 6
  %status = zext i1 %bad to i32
  ret i32 %status
}
