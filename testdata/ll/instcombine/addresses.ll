; PASSES: instcombine
declare void @use(ptr)

; Rust tags a pointer in its lowest bit.
define i64 @aligned_slot() {
  %slot = alloca i64, align 4
  call void @use(ptr %slot)
  %n = ptrtoint ptr %slot to i64
  %low = and i64 %n, 3
  %unknown = and i64 %n, 4
  %r = add i64 %low, %unknown
  ret i64 %r
}

define ptr @null_or_itself(ptr %p) {
  %none = icmp eq ptr %p, null
  %r = select i1 %none, ptr null, ptr %p
  ret ptr %r
}

define ptr @kept_null_is_valid(ptr %p) null_pointer_is_valid {
  %none = icmp eq ptr %p, null
  %r = select i1 %none, ptr null, ptr %p
  ret ptr %r
}

define ptr @kept_other_object(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  %r = select i1 %same, ptr %q, ptr %p
  ret ptr %r
}
