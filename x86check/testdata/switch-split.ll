; switch.ll, with the three values computed once, behind a second switch.

target triple = "x86_64-unknown-linux-gnu"

define void @f(i32 noundef %op, i32 noundef %d) {
entry:
  switch i32 %op, label %done [
    i32 10, label %plain
    i32 11, label %shared
    i32 12, label %shared
    i32 13, label %shared
  ]

plain:
  %n = sub nsw i32 70, %d
  tail call void @out_a(i32 %n)
  br label %done

shared:
  %q = sdiv i32 360, %d
  %s = add nsw i32 %d, 25
  %t = sub nsw i32 81, %d
  switch i32 %op, label %blue [
    i32 11, label %red
    i32 12, label %green
  ]

red:
  tail call void @out_b(i32 %q)
  tail call void @out_b(i32 %s)
  tail call void @out_b(i32 %t)
  br label %done

green:
  tail call void @out_c(i32 %q)
  tail call void @out_c(i32 %s)
  tail call void @out_c(i32 %t)
  br label %done

blue:
  tail call void @out_d(i32 %q)
  tail call void @out_d(i32 %s)
  tail call void @out_d(i32 %t)
  br label %done

done:
  ret void
}

declare void @out_a(i32)
declare void @out_b(i32)
declare void @out_c(i32)
declare void @out_d(i32)
