; PASSES: tailcallelim
; Recursion becomes a loop: with arguments that change places, and with a running product.
; EXPECT @gcd /call/ == 0
; EXPECT @factorial /call/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @gcd(i32 %a, i32 %b) {
entry:
  %ends = icmp eq i32 %b, 0
  br i1 %ends, label %done, label %again
again:
  %rest = urem i32 %a, %b
  %result = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %result
done:
  ret i32 %a
}

define i32 @factorial(i32 %n) {
entry:
  %ends = icmp ult i32 %n, 3
  br i1 %ends, label %done, label %again
again:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  ret i32 %product
done:
  ret i32 2
}

define i32 @main() {
  %r1 = call i32 @gcd(i32 84, i32 120)
  call void @show(i32 %r1)
  %r2 = call i32 @gcd(i32 7, i32 0)
  call void @show(i32 %r2)
  %r3 = call i32 @factorial(i32 2)
  call void @show(i32 %r3)
  %r4 = call i32 @factorial(i32 6)
  call void @show(i32 %r4)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
