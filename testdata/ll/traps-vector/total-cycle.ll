; PASSES: slp-vectorizer
; A total feeds one of the phis that its terms come from, so the tree of those terms leads back to it.
; EXPECT @cycle /fdiv <4 x float>/ == 1
target triple = "x86_64-unknown-linux-gnu"

define float @cycle(i1 %more) {
entry:
  br label %loop
loop:
  %p0 = phi float [ 1.0, %entry ], [ %n0, %loop ]
  %p1 = phi float [ 1.0, %entry ], [ %n1, %loop ]
  %p2 = phi float [ 1.0, %entry ], [ %n2, %loop ]
  %p3 = phi float [ 1.0, %entry ], [ %n3, %loop ]
  %m0 = fdiv float %p0, 3.0
  %m1 = fdiv float %p1, 3.0
  %a1 = fadd reassoc float %m0, %m1
  %m2 = fdiv float %p2, 3.0
  %a2 = fadd reassoc float %a1, %m2
  %m3 = fdiv float %p3, 3.0
  %n0 = fadd reassoc float %a2, %m3
  %n1 = fadd float %p1, 2.0
  %n2 = fadd float %p2, 2.0
  %n3 = fadd float %p3, 2.0
  br i1 %more, label %loop, label %exit
exit:
  ret float %n0
}
