; PASSES: default<O2>
; An alwaysinline function may hand its parameter to an "i" constraint, which llc accepts only once it is
; inlined. That holds for asm goto too (Linux's static keys).
; EXPECT module /callbr .*\(i32 %/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @static_branch(i32 %key) alwaysinline {
entry:
  callbr void asm sideeffect "nop # ${0:c}", "i,!i"(i32 %key) to label %no [label %yes]
no:
  ret i32 0
yes:
  ret i32 1
}

define i32 @f() {
  %a = call i32 @static_branch(i32 1)
  %b = call i32 @static_branch(i32 2)
  %r = add i32 %a, %b
  ret i32 %r
}
