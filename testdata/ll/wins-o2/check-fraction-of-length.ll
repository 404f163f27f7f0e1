; PASSES: default<O2>
; Five eighths of a length, by a product that cannot wrap, is within the length.
; EXPECT @split_point /@out_of_range/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @out_of_range() noreturn cold

define i64 @split_point(i64 %count) {
entry:
  %small = icmp ult i64 %count, 1000000
  br i1 %small, label %scale, label %none
scale:
  %five = mul i64 %count, 5
  %at = udiv i64 %five, 8
  %past = icmp ugt i64 %at, %count
  br i1 %past, label %fail, label %done
fail:
  call void @out_of_range()
  unreachable
done:
  ret i64 %at
none:
  ret i64 0
}
