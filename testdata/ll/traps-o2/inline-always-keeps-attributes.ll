; PASSES: default<O2>
; LangRef: a caller gains speculative_load_hardening, "probe-stack" and the lower "stack-probe-size" from what
; is inlined into it. It also may not go on promising no NaNs for code that did not.
; EXPECT module /^attributes .*speculative_load_hardening.*"subject"="1"/ == 1
; EXPECT module /^attributes .*"probe-stack".*"subject"="1"/ == 1
; EXPECT module /^attributes .*"stack-probe-size"="1024".*"subject"="2"/ == 1
; EXPECT module /^attributes .*"no-nans-fp-math"="true".*"subject"="3"/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @guarded(ptr %p) alwaysinline speculative_load_hardening "probe-stack"="inline-asm" {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @hardened(ptr %p) "subject"="1" {
  %v = call i32 @guarded(ptr %p)
  ret i32 %v
}

define internal i32 @small_pages(ptr %p) "stack-probe-size"="1024" {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @probed(ptr %p) "stack-probe-size"="8192" "subject"="2" {
  %v = call i32 @small_pages(ptr %p)
  ret i32 %v
}

define internal i1 @is_nan(double %x) alwaysinline "no-nans-fp-math"="false" {
  %r = fcmp uno double %x, %x
  ret i1 %r
}

define i1 @fast(double %x) "no-nans-fp-math"="true" "subject"="3" {
  %r = call i1 @is_nan(double %x)
  ret i1 %r
}
