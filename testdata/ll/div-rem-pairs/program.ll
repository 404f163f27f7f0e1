; PASSES: div-rem-pairs
; EXPECT @f:entry /urem/ == 1
; EXPECT @f:entry /srem/ == 0
@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

; The signed remainder traps on other operands than the unsigned division does.
define void @f(i32 %x, i32 %y) {
entry:
  %q = udiv i32 %x, %y
  %large = icmp ugt i32 %q, 2
  br i1 %large, label %rest, label %done
rest:
  %r = urem i32 %x, %y
  %s = srem i32 %x, %y
  %sum = add i32 %r, %s
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  br label %done
done:
  ret void
}

define i32 @main() {
  call void @f(i32 -100, i32 7)
  call void @f(i32 -2147483648, i32 -1)
  ret i32 0
}
