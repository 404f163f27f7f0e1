; Three of four cases compute the same three values.

target triple = "x86_64-unknown-linux-gnu"

define void @f(i32 noundef %op, i32 noundef %d) {
entry:
  switch i32 %op, label %done [
    i32 10, label %plain
    i32 11, label %red
    i32 12, label %green
    i32 13, label %blue
  ]

plain:
  %n = sub nsw i32 70, %d
  tail call void @out_a(i32 %n)
  br label %done

red:
  %q1 = sdiv i32 360, %d
  %s1 = add nsw i32 %d, 25
  %t1 = sub nsw i32 81, %d
  tail call void @out_b(i32 %q1)
  tail call void @out_b(i32 %s1)
  tail call void @out_b(i32 %t1)
  br label %done

green:
  %q2 = sdiv i32 360, %d
  %s2 = add nsw i32 %d, 25
  %t2 = sub nsw i32 81, %d
  tail call void @out_c(i32 %q2)
  tail call void @out_c(i32 %s2)
  tail call void @out_c(i32 %t2)
  br label %done

blue:
  %q3 = sdiv i32 360, %d
  %s3 = add nsw i32 %d, 25
  %t3 = sub nsw i32 81, %d
  tail call void @out_d(i32 %q3)
  tail call void @out_d(i32 %s3)
  tail call void @out_d(i32 %t3)
  br label %done

done:
  ret void
}

declare void @out_a(i32)
declare void @out_b(i32)
declare void @out_c(i32)
declare void @out_d(i32)
