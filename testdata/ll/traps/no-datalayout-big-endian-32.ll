; The target is big-endian with 4-byte pointers. The default layout is neither.

target triple = "powerpc-unknown-linux-gnu"

define i8 @byte_order(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  %a = load i8, ptr %p
  store i32 258, ptr %q
  %b = load i8, ptr %q
  %sum = add i8 %a, %b
  ret i8 %sum
}

define i64 @pointer_width(ptr %p, ptr %x, i64 %n) {
  store ptr %x, ptr %p
  %a = load i64, ptr %p
  %pointer = inttoptr i64 %n to ptr
  %b = ptrtoint ptr %pointer to i64
  %sum = add i64 %a, %b
  ret i64 %sum
}

define ptr @fields_stay_distinct(ptr %p, ptr %x) {
  %second = getelementptr { ptr, ptr }, ptr %p, i32 0, i32 1
  store ptr %x, ptr %second
  store ptr null, ptr %p
  %v = load ptr, ptr %second
  ret ptr %v
}
