; PASSES: inline
; A function with no target attributes inlines a helper that clang compiled for the triple, but not one that needs more.
; EXPECT @user /@length/ == 0
; EXPECT @user /@special/ == 1
target triple = "aarch64-unknown-linux-gnu"

define i32 @length(ptr %a) #0 {
  %n = load i32, ptr %a
  ret i32 %n
}

define i32 @special(i32 %x) #1 {
  %n = call i32 @llvm.aarch64.crc32w(i32 %x, i32 %x)
  ret i32 %n
}

define i32 @user(ptr %a) {
  %n = call i32 @length(ptr %a)
  %r = call i32 @special(i32 %n)
  ret i32 %r
}

declare i32 @llvm.aarch64.crc32w(i32, i32)

attributes #0 = { "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #1 = { "target-cpu"="generic" "target-features"="+crc,+fp-armv8,+neon,+v8a,-fmv" }
