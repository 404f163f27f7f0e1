; PASSES: loop-vectorize
; What goes before the second loop needs a value of the first that the program did not need there.
; EXPECT @narrowed /br .*!llvm.loop/ == 4
; EXPECT @simplified /br .*!llvm.loop/ == 4
target triple = "x86_64-unknown-linux-gnu"

@in = global [4 x i8] c"\01\02\03\04"

; The bytes of %limit follow from the low bytes of %wide, but the count needs all of them.
define i32 @narrowed(i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr i8, ptr @in, i64 %i
  %byte = load i8, ptr %p
  %low = and i8 %byte, 7
  %x = zext i8 %low to i32
  %wide = xor i32 %x, 1024
  %start = add nsw i32 %wide, -1024
  %i.next = add i64 %i, 1
  %again = icmp ne i64 %i.next, %n
  br i1 %again, label %first, label %between, !llvm.loop !0
between:
  br label %second
second:
  %j = phi i32 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nsw i32 %j, 1
  %tested = add nsw i32 %j, %start
  %more = icmp slt i32 %tested, 11
  br i1 %more, label %second, label %exit, !llvm.loop !2
exit:
  ret i32 %j
}

; The count less one is %x.
define i64 @simplified(i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr i8, ptr @in, i64 %i
  %byte = load i8, ptr %p
  %x = zext i8 %byte to i64
  %limit = add i64 %x, 1
  %i.next = add i64 %i, 1
  %again = icmp ne i64 %i.next, %n
  br i1 %again, label %first, label %between, !llvm.loop !0
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %latch ]
  %sum = phi i64 [ 0, %between ], [ %sum.next, %latch ]
  %more = icmp ne i64 %j, %limit
  br i1 %more, label %latch, label %exit
latch:
  %j.next = add i64 %j, 1
  %sum.next = xor i64 %sum, %j
  br label %second, !llvm.loop !2
exit:
  ret i64 %sum
}

define i32 @main() {
  %seven = call i32 @narrowed(i64 4)
  %four = call i64 @simplified(i64 4)
  %a = icmp ne i32 %seven, 7
  %b = icmp ne i64 %four, 4
  %wrong = or i1 %a, %b
  %r = zext i1 %wrong to i32
  ret i32 %r
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
!2 = distinct !{!2, !1}
