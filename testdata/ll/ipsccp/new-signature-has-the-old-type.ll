; PASSES: function-attrs,deadargelim,sroa,gvn
; The old parameter was only read. The one that takes its place has the same type, and is written through.
; EXPECT @main /call void @bump\(ptr %x\)/ == 1
; EXPECT @main /load i32, ptr %x/ == 1

define internal void @bump(ptr %holder) {
  %p = load ptr, ptr %holder
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

define i32 @main() {
  %x = alloca i32
  %holder = alloca ptr
  store i32 8, ptr %x
  store ptr %x, ptr %holder
  call void @bump(ptr %holder)
  %v = load i32, ptr %x
  call void @show(i32 %v)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
