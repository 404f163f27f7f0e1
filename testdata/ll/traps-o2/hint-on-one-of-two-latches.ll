; PASSES: loop-deletion
; Only one of the two back edges says mustprogress. The cycle through the other may spin for ever.
; EXPECT @f /br i1/ >= 1
define void @f(i32 %n, i1 %stop) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %inner ], [ 0, %outer ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %inner, label %outer
inner:
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
outer:
  br i1 %stop, label %done, label %head
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
