; PASSES: default<O2>
; Only the inner loop is mustprogress. The outer one, a C for(;;), may run forever and must not be
; deleted on the strength of a hint that was left on its latch when the inner loop went.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@key = global i32 1

declare ptr @signal(i32, ptr)
declare i32 @ualarm(i32, i32)
declare void @_exit(i32) noreturn

define void @search(i32 %start) noinline nounwind {
entry:
  br label %outer
outer:
  %key = phi i32 [ %start, %entry ], [ %key2, %again ]
  %square = mul i32 %key, %key
  %found = icmp eq i32 %square, 4
  br i1 %found, label %done, label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %i1, %inner ]
  %key1 = phi i32 [ %key, %outer ], [ %key2, %inner ]
  %key2 = add i32 %key1, 2
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, 1
  br i1 %more, label %inner, label %again, !llvm.loop !0
again:
  br label %outer
done:
  ret void
}

define void @still_running(i32 %signal) {
  call void @_exit(i32 0)
  unreachable
}

define i32 @main() {
  %old = call ptr @signal(i32 14, ptr @still_running)
  %left = call i32 @ualarm(i32 200000, i32 0)
  %odd = load volatile i32, ptr @key
  call void @search(i32 %odd)
  ret i32 1
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
