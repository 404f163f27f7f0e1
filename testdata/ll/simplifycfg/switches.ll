; PASSES: constraint-elimination,simplifycfg
; Chains of compares become switches, and switches with two ways become compares.

define i32 @chain(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %join, label %not1
not1:
  %no7 = icmp ne i32 %x, 7
  br i1 %no7, label %not7, label %seven
not7:
  switch i32 %x, label %join [
    i32 1, label %seven
    i32 9, label %nine
  ]
seven:
  %s = call i32 @effect(i32 7)
  br label %join
nine:
  %n = call i32 @effect(i32 9)
  br label %join
join:
  %r = phi i32 [ 10, %entry ], [ 20, %not7 ], [ %s, %seven ], [ %n, %nine ]
  ret i32 %r
}

define void @run(i8 %x) {
entry:
  switch i8 %x, label %done [
    i8 -1, label %work
    i8 1, label %work
    i8 0, label %work
    i8 5, label %done
  ]
work:
  call i32 @effect(i32 0)
  br label %done
done:
  ret void
}

define void @two_variants(i64 %tag) {
entry:
  switch i64 %tag, label %never [
    i64 0, label %done
    i64 1, label %work
  ]
never:
  unreachable
work:
  call i32 @effect(i32 0)
  br label %done
done:
  ret void
}

define void @covered(i32 %x) {
entry:
  %low = urem i32 %x, 3
  switch i32 %low, label %other [
    i32 0, label %done
    i32 1, label %one
    i32 2, label %two
    i32 3, label %other
    i32 4, label %one
  ]
one:
  call i32 @effect(i32 1)
  br label %done
two:
  call i32 @effect(i32 2)
  br label %done
other:
  call i32 @effect(i32 3)
  br label %done
done:
  ret void
}

define void @tested_before(i32 %x) {
entry:
  switch i32 %x, label %rest [
    i32 1, label %few
    i32 4, label %few
    i32 6, label %done
  ]
few:
  call i32 @effect(i32 0)
  switch i32 %x, label %impossible [
    i32 1, label %one
    i32 4, label %done
    i32 6, label %impossible
  ]
rest:
  call i32 @effect(i32 2)
  %six = icmp eq i32 %x, 6
  br i1 %six, label %impossible, label %open
open:
  %seven = icmp eq i32 %x, 7
  br i1 %seven, label %one, label %done
one:
  call i32 @effect(i32 1)
  br label %done
impossible:
  call i32 @effect(i32 -1)
  br label %done
done:
  ret void
}

declare i32 @effect(i32)
