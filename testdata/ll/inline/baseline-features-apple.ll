; PASSES: inline
; A function with no target attributes inlines a helper that clang compiled for the triple, but not one that needs more.
; EXPECT @user /@length/ == 0
; EXPECT @user /@special/ == 1
target triple = "arm64-apple-macosx14.0.0"

define i32 @length(ptr %a) #0 {
  %n = load i32, ptr %a
  ret i32 %n
}

define i32 @special(i32 %x) #0 {
  %n = call i32 @llvm.aarch64.crc32w(i32 %x, i32 %x)
  ret i32 %n
}

define i32 @user(ptr %a) {
  %n = call i32 @length(ptr %a)
  %r = call i32 @special(i32 %n)
  ret i32 %r
}

declare i32 @llvm.aarch64.crc32w(i32, i32)

attributes #0 = { "target-cpu"="apple-m1" "target-features"="+aes,+crc,+dotprod,+fp-armv8,+lse,+neon,+v8.4a,+v8a" }
