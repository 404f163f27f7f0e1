; PASSES: licm
; Invariant work leaves the loop, and a total stays in a register. A guarded division, and a load that a store may change, stay.
; EXPECT @invariant:loop /load|mul/ == 0
; EXPECT @total:loop /store/ == 0
; EXPECT @total:loop /load/ == 1
; EXPECT @guarded:divide /sdiv/ == 1
; EXPECT @aliased:loop /load/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@data = global [8 x i32] [i32 -6, i32 4, i32 28, i32 13, i32 12, i32 25, i32 -1, i32 40]
@sum = global i32 1000

define i32 @invariant(ptr %p, i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more.total, %loop ]
  %v = load i32, ptr %p
  %scaled = mul i32 %v, %k
  %term = xor i32 %scaled, %i
  %more.total = add i32 %total, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.total
}

define void @total(ptr noalias %sum, ptr %words, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  %old = load i32, ptr %sum
  %new = add i32 %old, %word
  store i32 %new, ptr %sum
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @guarded(i32 %x, i32 %divisor, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %more.total, %latch ]
  %reached = icmp sge i32 %i, %from
  br i1 %reached, label %divide, label %latch
divide:
  %quotient = sdiv i32 %x, %divisor
  br label %latch
latch:
  %term = phi i32 [ %quotient, %divide ], [ 1, %loop ]
  %more.total = add i32 %total, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %more.total
}

define void @aliased(ptr %words, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %larger = add i32 %v, 1
  %at = getelementptr i32, ptr %words, i64 %i
  store i32 %larger, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  %r1 = call i32 @invariant(ptr @data, i32 3, i32 1)
  call void @show(i32 %r1)
  %r2 = call i32 @invariant(ptr @data, i32 -5, i32 6)
  call void @show(i32 %r2)
  call void @total(ptr @sum, ptr @data, i64 1)
  call void @show_all(ptr @sum, i64 1)
  call void @total(ptr @sum, ptr @data, i64 8)
  call void @show_all(ptr @sum, i64 1)
  %r3 = call i32 @guarded(i32 100, i32 7, i32 2)
  call void @show(i32 %r3)
  %r4 = call i32 @guarded(i32 100, i32 0, i32 9)
  call void @show(i32 %r4)
  call void @aliased(ptr @data, ptr getelementptr (i32, ptr @data, i64 1))
  call void @show_all(ptr @data, i64 8)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define void @show_all(ptr %words, i64 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %words, i64 %i
  %word = load i32, ptr %at
  call void @show(i32 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
