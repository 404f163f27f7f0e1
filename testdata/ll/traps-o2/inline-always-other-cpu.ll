; PASSES: default<O2>
; An alwaysinline body that is available_externally (gnu_inline) may exist nowhere else. It must be
; inlined also into a caller for a better processor, as with target("arch=nehalem").
; EXPECT @f /call / == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define available_externally i32 @twice_of_header(i32 %x) alwaysinline "target-cpu"="x86-64" "target-features"="+sse2" {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) "target-cpu"="nehalem" "target-features"="+sse2,+sse4.2" {
  %r = call i32 @twice_of_header(i32 %x)
  ret i32 %r
}
