; PASSES: default<O2>
; In an alwaysinline function, llvm.returnaddress(0) is that of the function that it is inlined into.
; GCC documents this, and allocators and tracers rely on it to name their caller.
; EXPECT @traced /@who_called/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @llvm.returnaddress(i32)

define internal ptr @who_called() alwaysinline {
  %a = call ptr @llvm.returnaddress(i32 0)
  ret ptr %a
}

define ptr @traced() noinline {
  %a = call ptr @who_called()
  ret ptr %a
}
