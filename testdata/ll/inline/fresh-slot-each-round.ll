; PASSES: inline
; An alloca in the callee's own loop makes a new cell each round, and all live until it returns.
; It has a constant size, but it must not move to the caller's entry block.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @oldest(i32 %n) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %first = phi ptr [ null, %entry ], [ %kept, %loop ]
  %cell = alloca i32, align 4
  store i32 %i, ptr %cell, align 4
  %none = icmp eq ptr %first, null
  %kept = select i1 %none, ptr %cell, ptr %first
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  %v = call i32 @peek(ptr %kept)
  ret i32 %v
}

define i32 @f(i32 %n) noinline {
  %v = call i32 @oldest(i32 %n)
  ret i32 %v
}

define i32 @main() {
entry:
  %got1 = call i32 @f(i32 5)
  %bad1 = icmp ne i32 %got1, 1
  %status = zext i1 %bad1 to i32
  ret i32 %status
}

define i32 @peek(ptr %p) noinline {
  %v = load volatile i32, ptr %p, align 4
  ret i32 %v
}
