; An sret type needs no size, and a statepoint may have sret on any argument that it hands on.
%hidden = type opaque

declare void @fill(ptr sret(%hidden))
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define void @f(ptr sret(%hidden) %out) {
  call void @fill(ptr sret(%hidden) %out)
  ret void
}

declare void @count(ptr sret(i64))

define void @g(ptr %out) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) @count, i32 1, i32 0, ptr sret(i64) %out, i32 0, i32 0)
  ret void
}
