; PASSES: constraint-elimination
; Two uses of undef may differ, so a proof that cancels a value against itself earns no flag unless that value is not undef.
; EXPECT @difference /sub nuw/ == 0
; EXPECT @difference_noundef /sub nuw/ == 1
; EXPECT @difference_tested /sub nuw/ == 1
; EXPECT @quotient /udiv/ == 0
; EXPECT @quotient_noundef /udiv/ == 1
; EXPECT @clamped /udiv/ == 0
; EXPECT @clamped_noundef /udiv/ == 1

declare { i8, i1 } @llvm.usub.with.overflow.i8(i8, i8)

define i8 @difference(i8 %x, i8 noundef %y) {
  %more = or i8 %x, %y
  %pair = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %more, i8 %x)
  %r = extractvalue { i8, i1 } %pair, 0
  ret i8 %r
}

define i8 @difference_noundef(i8 noundef %x, i8 %y) {
  %more = or i8 %x, %y
  %pair = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %more, i8 %x)
  %r = extractvalue { i8, i1 } %pair, 0
  ret i8 %r
}

define i8 @difference_tested(i8 %x, i8 %y) {
entry:
  %less = icmp ult i8 %x, %y
  br i1 %less, label %subtract, label %done

subtract:
  %pair = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %y, i8 %x)
  %r = extractvalue { i8, i1 } %pair, 0
  ret i8 %r

done:
  ret i8 0
}

define i8 @quotient(i8 %x) {
  %low = and i8 %x, 127
  %half = lshr i8 %low, 1
  %rest = sub i8 %low, %half
  %r = sdiv i8 %rest, 3
  ret i8 %r
}

define i8 @quotient_noundef(i8 noundef %x) {
  %low = and i8 %x, 127
  %half = lshr i8 %low, 1
  %rest = sub i8 %low, %half
  %r = sdiv i8 %rest, 3
  ret i8 %r
}

define i8 @clamped(i8 %x) {
  %large = icmp sgt i8 %x, 5
  %kept = select i1 %large, i8 %x, i8 0
  %r = sdiv i8 %kept, 3
  ret i8 %r
}

define i8 @clamped_noundef(i8 noundef %x) {
  %large = icmp sgt i8 %x, 5
  %kept = select i1 %large, i8 %x, i8 0
  %r = sdiv i8 %kept, 3
  ret i8 %r
}
