; PASSES: default<O2>
; A call of dso_local_equivalent @f or no_cfi @f is a call of @f. Its arguments count when asking
; whether every call passes the same constant.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@count = global i32 0

define internal i32 @same(i32 %a) noinline {
  store volatile i32 %a, ptr @count
  ret i32 %a
}

define i32 @main() {
  %a = call i32 @same(i32 1)
  %b = call i32 no_cfi @same(i32 2)
  %c = call i32 dso_local_equivalent @same(i32 3)
  %s = add i32 %a, %b
  %t = add i32 %s, %c
  %bad = icmp ne i32 %t, 6
  %status = zext i1 %bad to i32
  ret i32 %status
}
