; PASSES: default<O2>
; A callee that only compares the address of a slot still learns how deep the stack is.
; EXPECT @descend /^  call .*@descend/ == 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @check(ptr captures(address))

define void @descend(i64 %n) {
  %probe = alloca i8
  call void @check(ptr %probe)
  call void @descend(i64 %n)
  ret void
}
