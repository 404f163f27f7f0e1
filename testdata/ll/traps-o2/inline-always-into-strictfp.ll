; PASSES: default<O2>
; An alwaysinline body that is available_externally (gnu_inline) may exist nowhere else. It must be
; inlined also into a caller under FENV_ACCESS; this one has no floating point to convert.
; EXPECT @f /call / == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define available_externally i32 @twice_of_header(i32 %x) alwaysinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) strictfp {
  %r = call i32 @twice_of_header(i32 %x) strictfp
  ret i32 %r
}
