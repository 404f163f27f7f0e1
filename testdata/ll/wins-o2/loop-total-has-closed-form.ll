; PASSES: default<O2>
; A total that grows by a fixed amount, or by the counter, follows from the trip count. No loop stays.
; EXPECT @wages /phi .*\[.*\[/ <= 1
; EXPECT @wages /br i1/ <= 1
; EXPECT @stairs /br i1/ == 0
; EXPECT @stairs /ret i32 134550/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @wages(i64 %rate, i64 %days) noinline {
entry:
  br label %test
test:
  %day = phi i64 [ 1, %entry ], [ %day.next, %body ]
  %paid = phi i64 [ 0, %entry ], [ %paid.next, %body ]
  %more = icmp sle i64 %day, %days
  br i1 %more, label %body, label %done
body:
  %paid.next = add i64 %paid, %rate
  %day.next = add nsw i64 %day, 1
  br label %test
done:
  ret i64 %paid
}

define i32 @stairs() noinline {
entry:
  br label %test
test:
  %step = phi i32 [ 0, %entry ], [ %step.next, %body ]
  %bricks = phi i32 [ 0, %entry ], [ %bricks.next, %body ]
  %more = icmp slt i32 %step, 300
  br i1 %more, label %body, label %done
body:
  %layer = mul nsw i32 %step, 3
  %bricks.next = add nsw i32 %bricks, %layer
  %step.next = add nsw i32 %step, 1
  br label %test
done:
  ret i32 %bricks
}

define i32 @main() {
entry:
  %a = call i64 @wages(i64 7, i64 11)
  %b = call i64 @wages(i64 7, i64 -3)
  %c = call i32 @stairs()
  %bad.a = icmp ne i64 %a, 77
  %bad.b = icmp ne i64 %b, 0
  %bad.c = icmp ne i32 %c, 134550
  %ab = or i1 %bad.a, %bad.b
  %any = or i1 %ab, %bad.c
  %status = zext i1 %any to i32
  ret i32 %status
}
