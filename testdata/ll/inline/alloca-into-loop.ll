; PASSES: inline
; A callee's stack is freed when it returns. Inlined into a loop, a fixed slot must move to the
; entry block and a variable one needs stacksave and stackrestore, or 6 GB of stack are used.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @fixed(i32 %x) alwaysinline {
  %buffer = alloca [16384 x i32], align 4
  store i32 %x, ptr %buffer, align 4
  %v = call i32 @peek(ptr %buffer)
  ret i32 %v
}

define internal i32 @variable(i32 %x, i64 %words) alwaysinline {
  %buffer = alloca i32, i64 %words, align 4
  store i32 %x, ptr %buffer, align 4
  %v = call i32 @peek(ptr %buffer)
  ret i32 %v
}

define i32 @f(i32 %rounds, i64 %words) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = call i32 @fixed(i32 %i)
  %b = call i32 @variable(i32 %a, i64 %words)
  %next = add i32 %b, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i32 @main() {
entry:
  %got1 = call i32 @f(i32 100000, i64 16384)
  %bad1 = icmp ne i32 %got1, 100000
  %status = zext i1 %bad1 to i32
  ret i32 %status
}

define i32 @peek(ptr %p) noinline {
  %v = load volatile i32, ptr %p, align 4
  ret i32 %v
}
