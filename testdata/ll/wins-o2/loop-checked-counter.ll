; PASSES: default<O2>
; A language that traps on overflow steps its counters with the overflow intrinsics. The loop test
; shows that the step cannot overflow, so the check goes and the loop is an ordinary fill.
; EXPECT @fill_up /with.overflow|@overflowed/ == 0
; EXPECT @fill_up /llvm.memset/ == 1
; EXPECT @fill_down /with.overflow|@overflowed/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @overflowed() noreturn cold
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.usub.with.overflow.i64(i64, i64)

define void @fill_up(ptr %row, i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i8, ptr %row, i64 %i
  store i8 32, ptr %at
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %i, i64 1)
  %wrapped = extractvalue { i64, i1 } %pair, 1
  br i1 %wrapped, label %fail, label %step
step:
  %next = extractvalue { i64, i1 } %pair, 0
  br label %test
fail:
  call void @overflowed()
  unreachable
done:
  ret void
}

define void @fill_down(ptr %row, i64 %n) {
entry:
  br label %test
test:
  %left = phi i64 [ %n, %entry ], [ %next, %step ]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %body, label %done
body:
  %pair = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %left, i64 1)
  %wrapped = extractvalue { i64, i1 } %pair, 1
  br i1 %wrapped, label %fail, label %step
step:
  %next = extractvalue { i64, i1 } %pair, 0
  %at = getelementptr inbounds i8, ptr %row, i64 %next
  store i8 32, ptr %at
  br label %test
fail:
  call void @overflowed()
  unreachable
done:
  ret void
}
