; PASSES: loop-unroll-full
; The second loop runs up to the LAST counter of the first. While the first is being copied, its own counter looks constant.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@sink = global i32 0

define i32 @main() {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i1, %first ]
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, 4
  br i1 %more, label %first, label %between
between:
  br label %second
second:
  %j = phi i32 [ 0, %between ], [ %j1, %second ]
  store volatile i32 %j, ptr @sink
  %j1 = add i32 %j, 1
  %again = icmp ult i32 %j1, %i
  br i1 %again, label %second, label %done
done:
  %status = sub i32 %j1, 3
  ret i32 %status
}
