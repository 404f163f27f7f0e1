; PASSES: default<O2>
; A caller that says "no-nans-fp-math" must give that up when it takes in code that does not:
; llc would fold the callee's test for NaN.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@input = global double 0x7FF8000000000000, align 8

define internal i32 @is_nan(double %x) alwaysinline "no-nans-fp-math"="false" {
  %nan = fcmp une double %x, %x
  %r = zext i1 %nan to i32
  ret i32 %r
}

define i32 @main() "no-nans-fp-math"="true" {
  %x = load volatile double, ptr @input, align 8
  %nan = call i32 @is_nan(double %x)
  %status = xor i32 %nan, 1
  ret i32 %status
}
