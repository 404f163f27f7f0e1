; The memmove copies the low half of %x over its high half, so one store gives both halves
; of the load, from different offsets.

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define i64 @f(ptr %p, i64 noundef %x) {
  store i64 %x, ptr %p
  %high = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %high, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %p
  ret i64 %v
}

; Two uses of a value that may be undef need not agree, so this load stays.
define i64 @maybe_undef(ptr %p, i64 %x) {
  store i64 %x, ptr %p
  %high = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %high, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %p
  ret i64 %v
}

define i32 @main() {
  %buf = alloca [2 x i64]
  %got = call i64 @f(ptr %buf, i64 u0x700000003)
  %bad = icmp ne i64 %got, u0x300000003
  %status = zext i1 %bad to i32
  ret i32 %status
}
