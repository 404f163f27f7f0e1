; PASSES: mergefunc
; No two of these are merged. Each pair differs in one thing, or has addresses that others can compare.
; EXPECT module /^define/ == 16
@x = alias i8 (), ptr @aliased.0
@y = alias i8 (), ptr @aliased.1

define internal i32 @flag.0(i32 %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

define internal i32 @flag.1(i32 %x) {
  %r = add nuw i32 %x, 1
  ret i32 %r
}

define internal i32 @range.0(ptr %p) {
  %r = load i32, ptr %p, !range !0
  ret i32 %r
}

define internal i32 @range.1(ptr %p) {
  %r = load i32, ptr %p, !range !1
  ret i32 %r
}

define internal i64 @alignment.0(ptr %p) {
  %r = load i64, ptr %p, align 1
  ret i64 %r
}

define internal i64 @alignment.1(ptr %p) {
  %r = load i64, ptr %p, align 8
  ret i64 %r
}

define internal i32 @ordering.0(ptr %p) {
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define internal i32 @ordering.1(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define internal void @asm.0() {
  call void asm "nop", ""()
  ret void
}

define internal void @asm.1() {
  call void asm sideeffect "nop", ""()
  ret void
}

define internal i8 @aliased.0() unnamed_addr {
  ret i8 0
}

define internal i8 @aliased.1() unnamed_addr {
  ret i8 0
}

define internal i16 @section.0() section ".a" {
  ret i16 0
}

define internal i16 @section.1() section ".b" {
  ret i16 0
}

define internal i32 @placed.0() align 16 {
  ret i32 0
}

define internal i32 @placed.1() align 64 {
  ret i32 0
}

!0 = !{i32 0, i32 2}
!1 = !{i32 0, i32 3}
