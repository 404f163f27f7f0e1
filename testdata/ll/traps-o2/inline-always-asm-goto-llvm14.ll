; PASSES: default<O2>
; LLVM: 14
; LLVM 14's asm goto is handed the addresses of its targets, which must be those of the copies.
; EXPECT @f /callbr .*i32 [12], i8\* blockaddress\(@f,/ == 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @static_branch(i32 %0) alwaysinline {
  callbr void asm sideeffect "nop # ${0:c} ${1:l}", "i,X"(i32 %0, i8* blockaddress(@static_branch, %3)) to label %2 [label %3]
2:
  ret i32 0
3:
  ret i32 1
}

define internal i32 @wrapper(i32 %0) alwaysinline {
  %2 = call i32 @static_branch(i32 %0)
  ret i32 %2
}

define i32 @f() {
  %1 = call i32 @static_branch(i32 1)
  %2 = call i32 @wrapper(i32 2)
  %3 = add i32 %1, %2
  ret i32 %3
}
