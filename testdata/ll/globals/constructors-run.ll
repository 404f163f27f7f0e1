; PASSES: globalopt,globaldce,gvn
; Nothing calls the constructors, and @setting is stored only by them: they stay, in their order,
; and the load in @f may not fold to the initializer.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@setting = internal global i32 1
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @add_four, ptr null }, { i32, ptr, ptr } { i32 300, ptr @triple, ptr null }]

define internal void @triple() {
  %v = load i32, ptr @setting, align 4
  %w = mul i32 %v, 3
  store i32 %w, ptr @setting, align 4
  ret void
}

define internal void @add_four() {
  %v = load i32, ptr @setting, align 4
  %w = add i32 %v, 4
  store i32 %w, ptr @setting, align 4
  ret void
}

define i32 @f() noinline {
  %v = load i32, ptr @setting, align 4
  ret i32 %v
}

define i32 @main() {
entry:
  %got1 = call i32 @f()
  %bad1 = icmp ne i32 %got1, 15
  %status = zext i1 %bad1 to i32
  ret i32 %status
}
