; PASSES: loop-rotate,gvn,clean-cfg,licm
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; After rotation the load is sure to run, so it may leave the loop.
define i64 @sum(i64* %p, i64* %q, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i1, %ok ]
  %s = phi i64 [ 0, %entry ], [ %s1, %ok ]
  %c = icmp ult i64 %i, %n
  br i1 %c, label %body, label %done
body:
  %oob = icmp uge i64 %i, %n
  br i1 %oob, label %bad, label %ok
ok:
  %k = load i64, i64* %q
  %k2 = mul i64 %k, %n
  %a = getelementptr i64, i64* %p, i64 %i
  %v = load i64, i64* %a
  %w = mul i64 %v, %k2
  %s1 = add i64 %s, %w
  %i1 = add i64 %i, 1
  br label %head
bad:
  ret i64 -1
done:
  ret i64 %s
}
