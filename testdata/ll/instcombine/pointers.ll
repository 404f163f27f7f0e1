; PASSES: instcombine
target datalayout = "e-p1:32:32-ni:2-i64:64"

%pair = type { i32, i32 }

define ptr @offsets_add_up(ptr %p) {
  %a = getelementptr inbounds %pair, ptr %p, i64 1, i32 1
  %b = getelementptr inbounds i16, ptr %a, i64 -1
  ret ptr %b
}

define ptr @one_step_may_leave_the_object(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 100
  %b = getelementptr inbounds i8, ptr %a, i64 4
  ret ptr %b
}

define i64 @length(ptr %p, i64 %n) {
  %end = getelementptr inbounds i32, ptr %p, i64 %n
  %e = ptrtoint ptr %end to i64
  %s = ptrtoint ptr %p to i64
  %bytes = sub i64 %e, %s
  %r = sdiv exact i64 %bytes, 4
  ret i64 %r
}

define i64 @distance(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr %pair, ptr %p, i64 %i, i32 1
  %b = getelementptr %pair, ptr %p, i64 %j
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %r = sub i64 %x, %y
  ret i64 %r
}

define i1 @is_empty(ptr %begin, ptr %end) {
  %e = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %begin to i64
  %bytes = sub i64 %e, %b
  %n = sdiv exact i64 %bytes, 24
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @kept_low_half(ptr %p, ptr %q) {
  %x = ptrtoint ptr %p to i32
  %y = ptrtoint ptr %q to i32
  %r = icmp eq i32 %x, %y
  ret i1 %r
}

define i1 @at_end(ptr %p, i64 %n) {
  %end = getelementptr inbounds i32, ptr %p, i64 %n
  %r = icmp eq ptr %p, %end
  ret i1 %r
}

define i1 @kept_may_wrap(ptr %p, i64 %n) {
  %end = getelementptr i32, ptr %p, i64 %n
  %r = icmp eq ptr %p, %end
  ret i1 %r
}

define i1 @before(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr inbounds i32, ptr %p, i64 %j
  %r = icmp ult ptr %a, %b
  ret i1 %r
}

define i1 @field_is_null(ptr %p) {
  %a = getelementptr inbounds i8, ptr %p, i64 8
  %r = icmp eq ptr %a, null
  ret i1 %r
}

define double @converted(i8 %x) {
  %wide = zext i8 %x to i32
  %r = sitofp i32 %wide to double
  ret double %r
}

; The compare may use %end. The load may not, since %end may belong to another object.
define i1 @data_plus_size(ptr %begin, ptr %end, ptr %p) {
  %e = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %begin to i64
  %bytes = sub i64 %e, %b
  %n = sdiv exact i64 %bytes, 4
  %last = getelementptr i32, ptr %begin, i64 %n
  %flag = load i1, ptr %last
  %same = icmp eq ptr %last, %p
  %r = and i1 %same, %flag
  ret i1 %r
}

define ptr @same_position(ptr %p, i64 %bytes) {
  %n = ashr exact i64 %bytes, 3
  %r = getelementptr inbounds double, ptr %p, i64 %n
  ret ptr %r
}

define ptr @same_position_unsigned(ptr %p, i64 %bytes) {
  %n = lshr exact i64 %bytes, 3
  %r = getelementptr inbounds nuw double, ptr %p, i64 %n
  ret ptr %r
}

define ptr @kept_narrow_index(ptr %p, i32 %bytes) {
  %n = lshr exact i32 %bytes, 3
  %r = getelementptr double, ptr %p, i32 %n
  ret ptr %r
}
