; PASSES: globalopt,globaldce,gvn
; No code refers to these, but llvm.used and llvm.compiler.used keep them, and what they refer to.
; weak_odr may not be dropped either, unlike linkonce_odr.
; EXPECT module /^@banner = / == 1
; EXPECT module /^@entry = / == 1
; EXPECT module /^define .*@(handler|from_assembly|instantiated)\(/ == 3
; EXPECT module /^@llvm\.(compiler\.)?used = / == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm "jump_pad: jmp from_assembly"

@banner = internal constant [4 x i8] c"v1.0"
@entry = internal constant { ptr } { ptr @handler }, section "handlers"
@llvm.used = appending global [2 x ptr] [ptr @banner, ptr @from_assembly], section "llvm.metadata"
@llvm.compiler.used = appending global [1 x ptr] [ptr @entry], section "llvm.metadata"

define internal i32 @handler() {
  ret i32 1
}

define internal i32 @from_assembly() {
  ret i32 2
}

define weak_odr i32 @instantiated() {
  ret i32 3
}
