; Comments stay, also those before a deleted instruction. A "preds" comment is mended.

define i32 @untouched( i32 %x )   {   ; odd   spacing
	ret i32 %x
}

define i32 @f(i32 %0, ptr %1) { ; header
  ; before the first
  %3 = add nsw i32 %0, 1   ; stays, without its nsw
  ; before the second
  %4 = add i32 %0, 1 ; goes with it
  %5 = icmp eq i32 %3, %4
  br i1 %5, label %7, label %6

6:                                                ; preds = %2
  store i32 0, ptr %1
  br label %10

7:                                                ; preds = %2
  %8 = icmp sgt i32 %4, 9
  br i1 %8, label %9, label %10

9:                                                ; preds = %7
  store i32 %4, ptr %1
  br label %10

10:                                               ; preds = %9, %7, %6
  %11 = phi i32 [ 1, %6 ], [u0x2,%7], [ %4, %9 ]
  ret i32 %11
  ; at the end
}
