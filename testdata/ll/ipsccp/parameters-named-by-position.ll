; PASSES: deadargelim
; What names a parameter by its place keeps the signature. An allocator's kin also keep their arguments: to free poison is undefined.
; EXPECT @f /@sized\(i64 %n, i64 %n\)/ == 1
; EXPECT @f /@release\(ptr %p\)/ == 1
; EXPECT @f /@broker\(i64 poison, ptr %p, ptr %p\)/ == 1
declare ptr @reserve(i64)

define internal ptr @sized(i64 %unused, i64 %size) {
  %p = call ptr @reserve(i64 %size)
  ret ptr %p
}

define internal void @release(ptr allocptr %p) allockind("free") "alloc-family"="arena" {
  ret void
}

define internal void @broker(i64 %unused, ptr %callback, ptr %payload) !callback !0 {
  call void %callback(ptr %payload)
  ret void
}

define void @f(i64 %n) {
  %p = call ptr @sized(i64 %n, i64 %n) allocsize(1)
  call void @broker(i64 %n, ptr %p, ptr %p)
  call void @release(ptr %p)
  ret void
}

!0 = !{!1}
!1 = !{i64 1, i64 2, i1 false}
