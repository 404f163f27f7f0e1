; PASSES: instcombine
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @idle(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 false)
  store i32 poison, ptr %p
  ret void
}

define void @small(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 1, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 false)
  ret void
}

; Some of eight bytes may be poison, or a pointer.
define void @kept(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  store volatile i32 poison, ptr %p
  ret void
}

define double @other_type(ptr %p, ptr %q, float %x) {
  %bits = load i64, ptr %p, align 4
  %y = bitcast float %x to i32
  store i32 %y, ptr %q, align 2
  %r = bitcast i64 %bits to double
  ret double %r
}
