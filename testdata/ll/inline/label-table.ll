; PASSES: inline
; A global table holds the addresses of the callee's blocks. A copy of the indirectbr would jump
; into the original function, on the wrong frame.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@targets = internal constant [2 x ptr] [ptr blockaddress(@dispatch, %double), ptr blockaddress(@dispatch, %negate)]

define internal i32 @dispatch(i64 %op, i32 %x) {
entry:
  %at = getelementptr inbounds [2 x ptr], ptr @targets, i64 0, i64 %op
  %to = load ptr, ptr %at, align 8
  indirectbr ptr %to, [label %double, label %negate]
double:
  %d = shl i32 %x, 1
  ret i32 %d
negate:
  %n = sub i32 0, %x
  ret i32 %n
}

define i32 @f(i64 %op, i32 %x) noinline {
  %v = call i32 @dispatch(i64 %op, i32 %x)
  %r = add i32 %v, 1000
  ret i32 %r
}

define i32 @main() {
entry:
  %got1 = call i32 @f(i64 0, i32 4)
  %bad1 = icmp ne i32 %got1, 1008
  %got2 = call i32 @f(i64 1, i32 4)
  %bad2 = icmp ne i32 %got2, 996
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
