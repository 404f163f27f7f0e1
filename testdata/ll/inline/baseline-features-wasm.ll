; PASSES: inline
; A function with no target attributes inlines a helper that clang compiled for the triple, but not one that needs more.
; EXPECT @user /@length/ == 0
; EXPECT @user /@special/ == 1
target triple = "wasm32-unknown-wasip1"

define i32 @length(ptr %a) #0 {
  %n = load i32, ptr %a
  ret i32 %n
}

define i32 @special(i32 %x) #1 {
  %n = mul i32 %x, %x
  ret i32 %n
}

define i32 @user(ptr %a) {
  %n = call i32 @length(ptr %a)
  %r = call i32 @special(i32 %n)
  ret i32 %r
}

attributes #0 = { "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #1 = { "target-cpu"="generic" "target-features"="+bulk-memory,+simd128" }
