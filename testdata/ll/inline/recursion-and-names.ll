; PASSES: inline
; Inlining must stop on a cycle. A function inlined into itself gets its swapped arguments all at
; once, and numbered or equally named values and labels of the two bodies must stay apart.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @swap(i32 %0, i32 %1, i32 %2) {
  %4 = icmp eq i32 %2, 0
  br i1 %4, label %5, label %7
5:
  %6 = sub i32 %0, %1
  ret i32 %6
7:
  %8 = sub i32 %2, 1
  %9 = call i32 @swap(i32 %1, i32 %0, i32 %8)
  %10 = mul i32 %9, 2
  ret i32 %10
}

define internal i32 @even(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %entry.i
entry.i:
  %n.i = sub i32 %n, 1
  %r.i = call i32 @odd(i32 %n.i)
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ %r.i, %entry.i ]
  ret i32 %r
}

define internal i32 @odd(i32 %n) {
entry:
  %r = call i32 @even(i32 %n)
  %r.1 = xor i32 %r, 1
  ret i32 %r.1
}

define i32 @f(i32 %0, i32 %1) noinline {
  %3 = call i32 @swap(i32 %0, i32 2, i32 %1)
  %4 = call i32 @even(i32 %0)
  %5 = add i32 %3, %4
  ret i32 %5
}

define i32 @main() {
entry:
  %got1 = call i32 @f(i32 9, i32 3)
  %bad1 = icmp ne i32 %got1, -56
  %got2 = call i32 @f(i32 8, i32 2)
  %bad2 = icmp ne i32 %got2, 25
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
