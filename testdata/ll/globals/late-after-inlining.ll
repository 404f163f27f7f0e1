; PASSES: inline,globalopt<late>,dce,globaldce
; The address of @pair is passed until @first is inlined. Then it is plain that nothing writes one field, and nothing reads the other.
; EXPECT module /@pair/ == 0
; EXPECT @main /@show\(i32 3\)/ == 1

@pair = internal global { i32, i32 } { i32 3, i32 0 }

define internal i32 @first(ptr %p) {
  %x = load i32, ptr %p
  %second = getelementptr i8, ptr %p, i64 4
  store i32 %x, ptr %second
  ret i32 %x
}

define i32 @main() {
  %x = call i32 @first(ptr @pair)
  call void @show(i32 %x)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
