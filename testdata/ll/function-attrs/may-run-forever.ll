; PASSES: function-attrs,gvn
; These touch no memory but need not end: a loop, a cycle with two entries, and a recursion.
; Without mustprogress they are not willreturn, and their unused calls stay.
; EXPECT module /^attributes .*willreturn.*"subject"/ == 0
; EXPECT @f /call .*@(spin|tangle)\(/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @spin(i32 %x) noinline "subject" {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %end = icmp eq i32 %next, 0
  br i1 %end, label %done, label %loop
done:
  ret void
}

define void @tangle(i1 %a, i1 %b, i1 %c) noinline "subject" {
entry:
  br i1 %a, label %left, label %right
left:
  br i1 %b, label %right, label %done
right:
  br i1 %c, label %left, label %done
done:
  ret void
}

define void @descend(i32 %x) noinline "subject" {
entry:
  %end = icmp eq i32 %x, 0
  br i1 %end, label %done, label %more
more:
  %less = sub i32 %x, 2
  call void @descend(i32 %less)
  br label %done
done:
  ret void
}

define void @f(i32 %x, i1 %a, i1 %b, i1 %c) "subject" {
  call void @spin(i32 %x)
  call void @tangle(i1 %a, i1 %b, i1 %c)
  call void @descend(i32 %x)
  ret void
}
