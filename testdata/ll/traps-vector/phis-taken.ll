; PASSES: slp-vectorizer
; The tree of the first phis takes the others with it, before their turn comes.
; EXPECT @taken /phi <2 x double>/ == 2
target triple = "x86_64-unknown-linux-gnu"

define double @taken(i1 %more) {
entry:
  br label %loop
loop:
  %p0 = phi double [ 1.0, %entry ], [ %p0.next, %loop ]
  %p1 = phi double [ 1.0, %entry ], [ %p1.next, %loop ]
  %q0 = phi double [ 1.0, %entry ], [ %q0.next, %loop ]
  %q1 = phi double [ 1.0, %entry ], [ %q1.next, %loop ]
  %p0.next = fdiv double %p0, %q0
  %p1.next = fdiv double %p1, %q1
  %q0.next = fdiv double %q0, %p0
  %q1.next = fdiv double %q1, %p1
  br i1 %more, label %loop, label %exit
exit:
  ret double %p0.next
}
