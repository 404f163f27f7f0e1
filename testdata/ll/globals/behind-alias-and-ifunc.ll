; PASSES: globalopt,globaldce,gvn
; These internal definitions are used only by an alias, an ifunc, a personality or prefix data.
; Removing one leaves a dangling name; turning one into a declaration breaks the link.
; EXPECT module /^declare / == 1
; EXPECT module /^(@public = |define .*@public\()/ == 1
; EXPECT module /^@second = / == 1
; EXPECT module /^@tuned = .*(ifunc|alias)/ == 1
; EXPECT module /^@signature = / == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = internal global [2 x i32] [i32 1, i32 2]
@signature = internal constant i32 77
@level = global i32 0
@public = alias i32 (), ptr @hidden
@second = alias i32, getelementptr inbounds (i32, ptr @table, i64 1)
@tuned = ifunc i32 (), ptr @resolve

define internal i32 @hidden() {
  ret i32 1
}

define internal i32 @quick() {
  ret i32 2
}

define internal i32 @portable() {
  ret i32 3
}

define internal ptr @resolve() {
  %level = load i32, ptr @level, align 4
  %new = icmp ne i32 %level, 0
  %choice = select i1 %new, ptr @quick, ptr @portable
  ret ptr %choice
}

define internal i32 @own_personality(...) {
  ret i32 8
}

define i32 @f() prefix ptr @signature personality ptr @own_personality {
entry:
  invoke void @may_throw() to label %fine unwind label %caught
fine:
  ret i32 0
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

declare void @may_throw()
