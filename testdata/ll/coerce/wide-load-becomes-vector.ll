; A wide load is poison if any byte is. Without !noundef it must become a vector before it is cut.

define i32 @may_be_poison(ptr %p, ptr noalias %out) {
  %wide = load i64, ptr %p, align 8
  store i64 %wide, ptr %out, align 8
  %low = load i32, ptr %p, align 8
  ret i32 %low
}

define i32 @noundef(ptr %p, ptr noalias %out) {
  %wide = load i64, ptr %p, align 8, !noundef !0
  store i64 %wide, ptr %out, align 8
  %low = load i32, ptr %p, align 8
  ret i32 %low
}

; The integer does not carry what a pointer in those bytes may access, so the second load stays.
define ptr @pointer(ptr %p, ptr noalias %out) {
  %bits = load i64, ptr %p, align 8, !noundef !0
  store i64 %bits, ptr %out, align 8
  %q = load ptr, ptr %p, align 8
  ret ptr %q
}

!0 = !{}

; If the bytes are an integer's, the pointer may be poison although the integer is not.
define i64 @integer(ptr %p, ptr noalias %out) {
  %q = load ptr, ptr %p, align 8
  store ptr %q, ptr %out, align 8
  %bits = load i64, ptr %p, align 8
  ret i64 %bits
}
