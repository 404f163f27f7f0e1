; The weights of the cases follow them to the inner switch, and the chain's become a switch's.

declare void @use(i32, i32)

define void @cases(i32 %op, i32 %n, i32 %d) {
entry:
  switch i32 %op, label %done [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
    i32 3, label %plain
  ], !prof !0
a:
  %qa = sdiv i32 %n, %d
  call void @use(i32 0, i32 %qa)
  br label %done
b:
  %qb = sdiv i32 %n, %d
  call void @use(i32 1, i32 %qb)
  br label %done
c:
  %qc = sdiv i32 %n, %d
  call void @use(i32 2, i32 %qc)
  br label %done
plain:
  call void @use(i32 3, i32 %n)
  br label %done
done:
  ret void
}

define void @chain(i32 %op, i64 %n, i64 %d) optsize {
entry:
  %is1 = icmp eq i32 %op, 1
  br i1 %is1, label %a, label %next, !prof !1
next:
  %not2 = icmp ne i32 %op, 2
  br i1 %not2, label %done, label %b, !prof !1
a:
  %ma = mul i64 %n, 1000003
  %qa = sdiv i64 %ma, %d
  %ra = urem i64 %qa, %n
  %ta = trunc i64 %ra to i32
  call void @use(i32 0, i32 %ta)
  br label %done
b:
  %mb = mul i64 %n, 1000003
  %qb = sdiv i64 %mb, %d
  %rb = urem i64 %qb, %n
  %tb = trunc i64 %rb to i32
  call void @use(i32 1, i32 %tb)
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 10, i32 20, i32 30, i32 40}
!1 = !{!"branch_weights", i32 1, i32 3}
