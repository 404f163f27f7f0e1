; PASSES: default<O2>
; The asm goto gets its label through a select. A copy must not jump into the function that it was copied from.
; EXPECT @caller /blockaddress\(@pick/ == 0
target triple = "x86_64-unknown-linux-gnu"
@flag = global i1 true
define i32 @pick(i1 %c) alwaysinline {
entry:
  %p = select i1 %c, ptr blockaddress(@pick, %a), ptr blockaddress(@pick, %b)
  callbr void asm sideeffect "jmp *$0", "r,!i,!i"(ptr %p) to label %fall [label %a, label %b]
fall:
  ret i32 0
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @caller(i1 %c) noinline {
  %r = call i32 @pick(i1 %c)
  %s = add i32 %r, 10
  ret i32 %s
}
define i32 @main() {
  %c = load volatile i1, ptr @flag
  %r = call i32 @caller(i1 %c)
  %bad = icmp ne i32 %r, 11
  %z = zext i1 %bad to i32
  ret i32 %z
}
