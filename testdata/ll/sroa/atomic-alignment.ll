; PASSES: sroa
target datalayout = "e-i64:64"

; The two accesses overlap, so they would share a piece that starts at byte 6.
define i32 @kept_aligned(i32 %x) {
  %slot = alloca [16 x i8], align 16
  store i32 1, ptr %slot, align 16
  %six = getelementptr inbounds i8, ptr %slot, i64 6
  store volatile i32 %x, ptr %six, align 2
  %eight = getelementptr inbounds i8, ptr %slot, i64 8
  %r = load atomic i32, ptr %eight unordered, align 4
  %first = load i32, ptr %slot, align 16
  %sum = add i32 %r, %first
  ret i32 %sum
}
