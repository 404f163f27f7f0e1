; LLVM makes one node of two with equal operands, so !1 and !2 are the same type.

define i32 @f(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @main() {
  %cell = alloca i32
  %got = call i32 @f(ptr %cell, ptr %cell)
  %status = sub i32 %got, 2
  ret i32 %status
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
