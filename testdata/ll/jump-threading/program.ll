; PASSES: jump-threading
; An edge that decides a branch, by a constant or by an earlier test, goes past it. It still does the block's work.
; EXPECT @by_constant /phi i8 \[ 1,/ == 0
; EXPECT @by_range:large /label %test/ == 0
; EXPECT @undecided /icmp/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @by_constant(i1 %some, i8 %other, i32 %x) {
entry:
  br i1 %some, label %known, label %unknown
known:
  call void @show(i32 100)
  br label %test
unknown:
  call void @show(i32 200)
  br label %test
test:
  %tag = phi i8 [ 1, %known ], [ %other, %unknown ]
  %base = phi i32 [ %x, %known ], [ 5, %unknown ]
  %scaled = mul i32 %base, 3
  %none = icmp eq i8 %tag, 0
  br i1 %none, label %done, label %work
work:
  call void @show(i32 %scaled)
  br label %done
done:
  ret i32 %scaled
}

define i32 @by_range(i32 %x) {
entry:
  %over10 = icmp sgt i32 %x, 10
  br i1 %over10, label %large, label %test
large:
  call void @show(i32 %x)
  br label %test
test:
  %over5 = icmp sgt i32 %x, 5
  br i1 %over5, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @undecided(i32 %x) {
entry:
  %over10 = icmp sgt i32 %x, 10
  br i1 %over10, label %large, label %test
large:
  call void @show(i32 %x)
  br label %test
test:
  %over20 = icmp ugt i32 %x, 20
  br i1 %over20, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @main() {
  %r1 = call i32 @by_constant(i1 true, i8 0, i32 7)
  call void @show(i32 %r1)
  %r2 = call i32 @by_constant(i1 false, i8 0, i32 7)
  call void @show(i32 %r2)
  %r3 = call i32 @by_constant(i1 false, i8 2, i32 7)
  call void @show(i32 %r3)
  %r4 = call i32 @by_range(i32 5)
  call void @show(i32 %r4)
  %r5 = call i32 @by_range(i32 6)
  call void @show(i32 %r5)
  %r6 = call i32 @by_range(i32 11)
  call void @show(i32 %r6)
  %r7 = call i32 @undecided(i32 -1)
  call void @show(i32 %r7)
  %r8 = call i32 @undecided(i32 3)
  call void @show(i32 %r8)
  %r9 = call i32 @undecided(i32 11)
  call void @show(i32 %r9)
  %r10 = call i32 @undecided(i32 21)
  call void @show(i32 %r10)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
