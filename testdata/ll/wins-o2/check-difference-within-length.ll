; PASSES: default<O2>
; A guard shows that a difference does not wrap, so the difference is no larger than what it was
; taken from. The range check on it cannot fail. The last function has no such guard.
; EXPECT @tail_of /@out_of_range/ == 0
; EXPECT @keep_last_nine /@out_of_range/ == 0
; EXPECT @unguarded /@out_of_range/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @out_of_range() noreturn cold

define i64 @tail_of(i64 %count, i64 %want) {
entry:
  %fits = icmp ule i64 %want, %count
  br i1 %fits, label %cut, label %none
cut:
  %from = sub i64 %count, %want
  %past = icmp ugt i64 %from, %count
  br i1 %past, label %fail, label %done
fail:
  call void @out_of_range()
  unreachable
done:
  ret i64 %from
none:
  ret i64 -1
}

define i64 @keep_last_nine(i64 %count) {
entry:
  %long = icmp ugt i64 %count, 9
  br i1 %long, label %drop, label %cut
drop:
  %extra = sub i64 %count, 9
  br label %cut
cut:
  %from = phi i64 [ %extra, %drop ], [ 0, %entry ]
  %past = icmp ugt i64 %from, %count
  br i1 %past, label %fail, label %done
fail:
  call void @out_of_range()
  unreachable
done:
  ret i64 %from
}

define i64 @unguarded(i64 %count, i64 %want) {
entry:
  %from = sub i64 %count, %want
  %past = icmp ugt i64 %from, %count
  br i1 %past, label %fail, label %done
fail:
  call void @out_of_range()
  unreachable
done:
  ret i64 %from
}
