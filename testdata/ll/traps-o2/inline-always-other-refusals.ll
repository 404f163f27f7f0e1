; PASSES: default<O2>
; LLVM inlines each of these alwaysinline calls.
; EXPECT @with_deopt /@plain/ == 0
; EXPECT @with_prologue /@checked/ == 0
; EXPECT @with_byval /@by_value/ == 0
target triple = "x86_64-unknown-linux-gnu"
declare void @work()
define internal void @plain() alwaysinline {
  call void @work()
  ret void
}
define void @with_deopt() {
  call void @plain() [ "deopt"(i32 1) ]
  ret void
}
; clang 14 gives C++ functions a prologue under -fsanitize=function.
define internal void @checked() alwaysinline prologue i8 144 {
  call void @work()
  ret void
}
define void @with_prologue() {
  call void @checked()
  ret void
}
define internal i64 @by_value(ptr byval([9 x i64]) %s) alwaysinline {
  %x = load i64, ptr %s
  ret i64 %x
}
define i64 @with_byval(ptr byval([9 x i64]) %s) {
  %r = musttail call i64 @by_value(ptr byval([9 x i64]) %s)
  ret i64 %r
}
