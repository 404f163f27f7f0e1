; PASSES: default<O2>
; A front end stops runaway recursion by comparing the address of a slot with a limit. As a loop the
; function has one frame, so the guard never fires. The count only keeps a
; wrong result from hanging: the guard fires long before it runs out.
; EXPECT @descend /call .*@descend/ >= 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@floor = global ptr null

declare void @exit(i32) noreturn

define void @descend(i64 %fuel) noinline {
entry:
  %probe = alloca i32
  %limit = load ptr, ptr @floor
  %deep = icmp ult ptr %probe, %limit
  br i1 %deep, label %stop, label %check
check:
  %dry = icmp eq i64 %fuel, 0
  br i1 %dry, label %back, label %again
again:
  %less = sub i64 %fuel, 1
  call void @descend(i64 %less)
  ret void
back:
  ret void
stop:
  call void @exit(i32 0)
  unreachable
}

define i32 @main() {
entry:
  %top = alloca i32
  %low = getelementptr i8, ptr %top, i64 -65536
  store ptr %low, ptr @floor
  call void @descend(i64 1000000)
  ret i32 1
}
