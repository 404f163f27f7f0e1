; A store may give memory a new type, so tags neither make it idle nor let it pass an access.

define void @after_a_join(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %l, label %r
l:
  call void @use(float 0.0)
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !5
  br label %join
r:
  store i32 1, ptr %p, !tbaa !3
  br label %join
join:
  store i32 1, ptr %p, !tbaa !3
  ret void
}

define void @in_a_loop(ptr %p, ptr %q, i32 %n) {
entry:
  store i32 1, ptr %p, !tbaa !3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !5
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @put_back(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !5
  store i32 %v, ptr %p, !tbaa !3
  ret void
}

define void @hoisted_above_a_load(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %l, label %r
l:
  %v = load float, ptr %q, !tbaa !5
  store i32 1, ptr %p, !tbaa !3
  call void @use(float %v)
  ret void
r:
  store i32 1, ptr %p, !tbaa !3
  ret void
}

; The load between shows the pointer, but not the limit on it.
define ptr @limit_lifted_after_a_load(ptr %slot, ptr %x) {
  store ptr %x, ptr %slot, !captures !6
  %v = load ptr, ptr %slot
  store ptr %x, ptr %slot
  ret ptr %v
}

declare void @use(float)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"float", !1, i64 0}
!5 = !{!4, !4, i64 0}
!6 = !{!"address"}
