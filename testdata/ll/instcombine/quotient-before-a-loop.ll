; x - x / y * y becomes a remainder, unless that would bring the division into a loop.
; PASSES: instcombine
; EXPECT @before /srem/ == 0
; EXPECT @within:use /srem/ == 1
declare i1 @more()
declare void @use(i32)

define void @before(i32 %x, i32 %y) {
entry:
  %quotient = sdiv i32 %x, %y
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %use, label %done
use:
  %product = mul i32 %quotient, %y
  %rest = sub i32 %x, %product
  call void @use(i32 %rest)
  br label %loop
done:
  ret void
}

define void @within(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %quotient = sdiv i32 %x, %y
  %again = call i1 @more()
  br i1 %again, label %use, label %done
use:
  %product = mul i32 %quotient, %y
  %rest = sub i32 %x, %product
  call void @use(i32 %rest)
  br label %loop
done:
  ret void
}
