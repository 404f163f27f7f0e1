; PASSES: loop-vectorize
; A later iteration replaces the poison that an earlier one left in another lane.
; EXPECT @any /freeze <2 x i1>/ == 1
target triple = "x86_64-unknown-linux-gnu"

define i32 @any(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %found = phi i32 [ 5, %entry ], [ %now, %loop ]
  %by = sub i32 %i, %x
  %less = shl i32 %i, %by
  %hit = icmp ne i32 %less, 0
  %now = select i1 %hit, i32 0, i32 %found
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 %now
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
