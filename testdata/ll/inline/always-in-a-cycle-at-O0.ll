; PASSES: default<O0>
; alwaysinline holds in an optnone caller, and for a callee that calls its caller. Then the body goes.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define internal i32 @step(i32 %n) alwaysinline {
  %less = sub i32 %n, 1
  %r = call i32 @count(i32 %less)
  ret i32 %r
}

define internal i32 @plain(i32 %n) {
  ret i32 %n
}

define i32 @count(i32 %n) noinline optnone {
entry:
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %more
more:
  %r = call i32 @step(i32 %n)
  ret i32 %r
done:
  %zero = call i32 @plain(i32 0)
  ret i32 %zero
}
