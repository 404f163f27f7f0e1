; PASSES: default<O2>
; One branch closes both loops, and its mustprogress may be the inner one's alone. The outer must stay.
; EXPECT @search /mul/ >= 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @search(i32 %start) {
entry:
  br label %outer
outer:
  %key = phi i32 [ %start, %entry ], [ %key2, %inner ]
  %square = mul i32 %key, %key
  %found = icmp eq i32 %square, 4
  br i1 %found, label %done, label %inner
inner:
  %key1 = phi i32 [ %key, %outer ], [ %key2, %inner ]
  %key2 = add i32 %key1, 2
  %more = icmp ult i32 %key2, %square
  br i1 %more, label %inner, label %outer, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
