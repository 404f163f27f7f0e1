; PASSES: loop-rotate,loop-rotate
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; The test guards the loop, the hints follow the back edge, and a second run does nothing.
define i32 @guarded(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret i32 %i
}

; A guard that always holds is folded.
define i32 @always_entered(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 100
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret i32 %i
}

; A convergent call is not copied.
define i32 @convergent(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = call i1 @vote() convergent
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret i32 %i
}

; Nor is a call, where code should be small.
define i32 @small(i32 %n) optsize {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = call i1 @vote()
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret i32 %i
}

; Two limits of one counter go to the bottom together.
define i32 @two_limits(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %second, label %done
second:
  %few = icmp slt i32 %i, 258
  br i1 %few, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %i
}

declare void @use(i32)
declare i1 @vote()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
