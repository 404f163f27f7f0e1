; PASSES: internalize,globaldce
; All becomes local but main and what only the outside reaches.
; EXPECT module /^define internal i32 @twice/ == 1
; EXPECT module /^@total = internal global/ == 1
; EXPECT module /@unused/ == 0
; EXPECT module /^define i32 @main/ == 1
; EXPECT module /^@listed = global/ == 1
; EXPECT module /^@placed = global/ == 1
; EXPECT module /^define i64 @__popcountdi2/ == 1

@total = global i32 20
@listed = global i32 1
@placed = global i32 2, section "table"
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"

define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define void @unused() {
  store i32 0, ptr @total
  ret void
}

define i64 @__popcountdi2(i64 %x) {
  ret i64 0
}

define i32 @main() {
  %x = load i32, ptr @total
  %y = call i32 @twice(i32 %x)
  call void @show(i32 %y)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
