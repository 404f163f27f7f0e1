; With no datalayout, { i32, i64 } takes 12 bytes or 16. Its fields are apart either way.

%T = type { i32, i64 }

define i64 @fields_stay_distinct(ptr %p, i64 %i, i64 %j) {
  %b = getelementptr inbounds %T, ptr %p, i64 %i, i32 1
  %a = getelementptr inbounds %T, ptr %p, i64 %j, i32 0
  store i64 7, ptr %b
  store i32 1, ptr %a
  %v = load i64, ptr %b
  ret i64 %v
}

@g = global %T zeroinitializer

define i64 @fields_of_a_global() {
  store i64 7, ptr getelementptr inbounds (%T, ptr @g, i32 0, i32 1)
  store i32 1, ptr @g
  %v = load i64, ptr getelementptr inbounds (%T, ptr @g, i32 0, i32 1)
  %w = load i64, ptr getelementptr (i8, ptr @g, i64 4)
  %sum = add i64 %v, %w
  ret i64 %sum
}

define %T @whole_value(ptr %p, %T %x) {
  %next = getelementptr %T, ptr %p, i64 1
  store %T %x, ptr %p
  store %T zeroinitializer, ptr %next
  %v = load %T, ptr %p
  ret %T %v
}

; Byte 12 is in the second field on x86-64, and byte 4 by default.
define i64 @bytes_may_be_the_field(ptr %p) {
  %b = getelementptr %T, ptr %p, i64 0, i32 1
  %high = getelementptr i8, ptr %p, i64 12
  %low = getelementptr i8, ptr %p, i64 4
  store i64 7, ptr %b
  store i32 1, ptr %high
  %v = load i64, ptr %b
  store i32 1, ptr %low
  %w = load i64, ptr %b
  %sum = add i64 %v, %w
  ret i64 %sum
}

define i64 @size_of() {
  %end = getelementptr %T, ptr null, i64 1
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}

; The first load claims 8 bytes of alignment on x86-64, which the second does not.
define i64 @unstated_alignment(i1 %c, ptr %p) {
entry:
  br i1 %c, label %l, label %r
l:
  %a = load i64, ptr %p
  ret i64 %a
r:
  %b = load i64, ptr %p, align 4
  %d = add i64 %b, 1
  ret i64 %d
}
