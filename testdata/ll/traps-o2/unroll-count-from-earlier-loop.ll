; PASSES: default<O2>
; The second loop runs as often as the LAST round of the first one says. Once the first is unrolled,
; the trip count of the second must come from its last copy, and not from the original instruction.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@sizes = global [64 x i16] zeroinitializer
@padded = global [64 x i16] zeroinitializer

define i64 @two_loops() noinline {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i1, %first ]
  %p = getelementptr inbounds i16, ptr @sizes, i64 %i
  %size = load i16, ptr %p, !noundef !0
  %n = add i16 %size, 1
  %q = getelementptr inbounds i16, ptr @padded, i64 %i
  store i16 %n, ptr %q
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 64
  br i1 %more, label %first, label %second
second:
  %j = phi i16 [ 0, %first ], [ %j1, %second ]
  %h = phi i64 [ 1, %first ], [ %h1, %second ]
  %h1 = mul i64 %h, 3
  %j1 = add i16 %j, 1
  %again = icmp ne i16 %j1, %n
  br i1 %again, label %second, label %done
done:
  ret i64 %h1
}

define i32 @main() {
  store volatile i16 20, ptr getelementptr (i16, ptr @sizes, i64 60)
  store volatile i16 2, ptr getelementptr (i16, ptr @sizes, i64 63)
  %got = call i64 @two_loops()
  %bad = icmp ne i64 %got, 27
  %status = zext i1 %bad to i32
  ret i32 %status
}

!0 = !{}
