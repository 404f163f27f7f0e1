; PASSES: deadargelim
; BPF has five registers for arguments, and llc refuses a sixth.
; EXPECT @sum /load/ == 2
target triple = "bpfel"

define internal i64 @sum(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d) {
  %x = load i64, ptr %p
  %second = getelementptr inbounds i8, ptr %p, i64 8
  %y = load i64, ptr %second
  %s1 = add i64 %x, %y
  %s2 = add i64 %s1, %a
  %s3 = add i64 %s2, %b
  %s4 = add i64 %s3, %c
  %s5 = add i64 %s4, %d
  ret i64 %s5
}

define i64 @f(ptr %p, i64 %n) {
  %r = call i64 @sum(ptr %p, i64 %n, i64 %n, i64 %n, i64 %n)
  ret i64 %r
}
