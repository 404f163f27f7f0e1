; PASSES: lower-expect
declare i64 @llvm.expect.i64(i64, i64)
declare i1 @llvm.expect.i1(i1, i1)
declare i64 @llvm.expect.with.probability.i64(i64, i64, double)

define i32 @through_casts(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %t = trunc i64 %e to i32
  %c = icmp ne i32 %t, 0
  %n = xor i1 %c, true
  br i1 %n, label %likely, label %rare
likely:
  ret i32 1
rare:
  ret i32 2
}

define i32 @cases(i64 %x) {
  %e = call i64 @llvm.expect.with.probability.i64(i64 %x, i64 7, double 0.75)
  switch i64 %e, label %rare [ i64 3, label %rare
                               i64 7, label %likely ]
likely:
  ret i32 1
rare:
  ret i32 2
}

define i32 @choice(i1 %c, i32 %likely, i32 %rare) {
  %e = call i1 @llvm.expect.i1(i1 %c, i1 true)
  %r = select i1 %e, i32 %likely, i32 %rare
  ret i32 %r
}

; Both halves of a && b are likely to hold.
define i32 @both(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %join
second:
  br label %join
join:
  %and = phi i1 [ false, %entry ], [ %b, %second ]
  %wide = zext i1 %and to i64
  %e = call i64 @llvm.expect.i64(i64 %wide, i64 1)
  %c = icmp ne i64 %e, 0
  br i1 %c, label %likely, label %rare
likely:
  ret i32 1
rare:
  ret i32 2
}

define i32 @measured(i1 %c) {
  %e = call i1 @llvm.expect.i1(i1 %c, i1 true)
  br i1 %e, label %a, label %b, !prof !0
a:
  ret i32 1
b:
  ret i32 2
}

!0 = !{!"branch_weights", i32 3, i32 5}
