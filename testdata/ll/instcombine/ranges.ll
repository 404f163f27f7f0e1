; PASSES: instcombine
declare i8 @order()
declare void @use(i1)

define void @f(i8 range(i8 0, 4) %tag, ptr %p) {
  %never = icmp eq i8 %tag, 4
  call void @use(i1 %never)
  %kept = icmp eq i8 %tag, 3
  call void @use(i1 %kept)
  %o = call range(i8 -1, 2) i8 @order()
  %always = icmp slt i8 %o, 2
  call void @use(i1 %always)
  %kept_wraps = icmp ult i8 %o, 2
  call void @use(i1 %kept_wraps)
  %length = load i64, ptr %p, !range !0
  %negative = icmp slt i64 %length, 0
  call void @use(i1 %negative)
  ret void
}

!0 = !{i64 0, i64 -9223372036854775808}
