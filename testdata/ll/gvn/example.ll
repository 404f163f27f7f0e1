; The second load repeats the first, whatever the branch did, so the second product goes too.
define i32 @scale(ptr %p, ptr noalias %log, i1 %verbose) {
entry:
  %a = load i32, ptr %p
  %x = mul i32 %a, 3
  br i1 %verbose, label %note, label %done

note:
  store i32 %x, ptr %log
  br label %done

done:
  %b = load i32, ptr %p
  %y = mul i32 %b, 3
  ret i32 %y
}
