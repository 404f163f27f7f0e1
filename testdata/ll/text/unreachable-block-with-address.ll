; A block whose address is taken cannot be deleted, so it stays as a lone unreachable.

@label = global ptr blockaddress(@f, %3)

define i32 @f(i32 %0) {
  %2 = icmp eq i32 %0, %0
  br i1 %2, label %5, label %3

3:
  %4 = mul i32 %0, %0
  ret i32 %4

5:
  ret i32 0
}
