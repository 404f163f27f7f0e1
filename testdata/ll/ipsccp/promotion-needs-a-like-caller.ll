; PASSES: deadargelim
; A load stays where null is valid, where a sanitizer would judge it otherwise, where the two would pass a float in different
; registers, and where the convention has no register for it.
; EXPECT module /^define internal .*\(ptr %p\)/ == 6
; EXPECT module /^define internal .*@alike\(double/ == 1
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @peek(ptr %p) null_pointer_is_valid {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @reads_address_zero() {
  %v = call i32 @peek(ptr null)
  ret i32 %v
}

define internal i32 @unchecked(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @checked_caller(ptr %q) sanitize_address {
  %v = call i32 @unchecked(ptr %q)
  ret i32 %v
}

define internal i32 @checked(ptr %p) sanitize_address {
  %v = load i32, ptr %p
  ret i32 %v
}

define internal i32 @hard(ptr %p) {
  %v = load double, ptr %p
  %i = fptosi double %v to i32
  ret i32 %i
}

define i32 @without_sse(ptr %q) "target-features"="-sse" {
  %v = call i32 @hard(ptr %q)
  ret i32 %v
}

define internal i32 @soft(ptr %p) "use-soft-float"="true" {
  %v = load double, ptr %p
  %i = fptosi double %v to i32
  ret i32 %i
}

define internal ghccc void @pinned(ptr %p) {
  %v = load x86_fp80, ptr %p
  store x86_fp80 %v, ptr @long
  ret void
}

define internal i32 @alike(ptr %p) "target-cpu"="x86-64" "target-features"="+sse,+sse2" {
  %v = load double, ptr %p
  %i = fptosi double %v to i32
  ret i32 %i
}

@long = global x86_fp80 zeroinitializer

define i32 @plain(ptr %q) {
  %a = call i32 @checked(ptr %q)
  %b = call i32 @soft(ptr %q)
  %c = call i32 @alike(ptr %q)
  call ghccc void @pinned(ptr %q)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}
