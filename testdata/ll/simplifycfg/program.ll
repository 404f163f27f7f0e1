; PASSES: simplifycfg
; A diamond becomes a select, and a chain of tests a switch.
; EXPECT @diamond /br / == 0
; EXPECT @chain /switch/ == 1
; EXPECT @chain /icmp/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @diamond(i32 %x, i1 %up) {
entry:
  br i1 %up, label %add, label %subtract
add:
  %more = add i32 %x, 1
  br label %done
subtract:
  %less = sub i32 %x, 5
  br label %done
done:
  %result = phi i32 [ %more, %add ], [ %less, %subtract ]
  ret i32 %result
}

define void @chain(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %one, label %not1
not1:
  %not.5 = icmp ne i32 %x, 5
  br i1 %not.5, label %not5, label %five
not5:
  %is9 = icmp eq i32 %x, 9
  br i1 %is9, label %one, label %done
one:
  call void @show(i32 100)
  br label %done
five:
  call void @show(i32 500)
  br label %done
done:
  call void @show(i32 %x)
  ret void
}

define i32 @main() {
  %r1 = call i32 @diamond(i32 10, i1 true)
  call void @show(i32 %r1)
  %r2 = call i32 @diamond(i32 10, i1 false)
  call void @show(i32 %r2)
  call void @chain(i32 1)
  call void @chain(i32 5)
  call void @chain(i32 9)
  call void @chain(i32 2)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}
