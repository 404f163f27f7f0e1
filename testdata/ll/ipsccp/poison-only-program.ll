; PASSES: deadargelim<poison-only>
; A call passes poison for a parameter that is not used, which loses its noundef. The signature stays.
; EXPECT @main /@second\(i32 poison, i32 noundef \d\)/ == 2
; EXPECT module /^define .*@second\(i32 %unused, i32 noundef %x\)/ == 1

define internal i32 @second(i32 noundef %unused, i32 noundef %x) {
  ret i32 %x
}

define i32 @main() {
  %a = call i32 @second(i32 noundef 1, i32 noundef 2)
  call void @show(i32 %a)
  %b = call i32 @second(i32 noundef 3, i32 noundef 4)
  call void @show(i32 %b)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
