; PASSES: simplifycfg<switch-to-lookup>,mergefunc
; A table that is made of a switch names the function that stays.
; EXPECT module /\[ptr @a, ptr @a, ptr @c, ptr @d\]/ == 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @a() unnamed_addr {
  ret i32 1
}

define internal i32 @b() unnamed_addr {
  ret i32 1
}

declare i32 @c()
declare i32 @d()

define ptr @pick(i32 %k) {
entry:
  switch i32 %k, label %join [
    i32 0, label %first
    i32 1, label %second
    i32 2, label %third
    i32 3, label %fourth
  ]
first:
  br label %join
second:
  br label %join
third:
  br label %join
fourth:
  br label %join
join:
  %r = phi ptr [ null, %entry ], [ @a, %first ], [ @b, %second ], [ @c, %third ], [ @d, %fourth ]
  ret ptr %r
}
