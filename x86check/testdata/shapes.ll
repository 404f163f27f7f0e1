; Functions whose size is easy to get wrong. Every release from 14 reads this file.

@counter = global i32 0
@text = constant [28 x i8] c"\09# -- Begin function @\22a b\22\0A"

; Its jump table counts.
define i32 @table(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
    i32 3, label %d
    i32 5, label %a
  ]
a:
  call void @elsewhere(i32 1)
  ret i32 1
b:
  call void @empty()
  ret i32 2
c:
  store i32 %x, ptr @counter
  ret i32 7
d:
  ret i32 9
other:
  ret i32 %x
}

; The padding that aligns its loop counts.
define i32 @loop(ptr %p, i64 %n) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %more = add i32 %sum, %v
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret i32 %more
}

define void @empty() {
  unreachable
}

; Its unwind table does not count.
define void @unwinds() personality ptr @personality {
entry:
  invoke void @elsewhere(i32 0) to label %fine unwind label %thrown
fine:
  ret void
thrown:
  %pad = landingpad { ptr, i32 } cleanup
  call void @elsewhere(i32 1)
  resume { ptr, i32 } %pad
}

; Its inline assembly counts, but not what that puts in another section.
define void @inline() {
  call void asm sideeffect "1: nop\0A .pushsection .data\0A .long 1b\0A .popsection\0A # %bb.9:\0A .byte 0x90, 0x90", ""()
  ret void
}

define void @computed(i1 %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@computed, %a), ptr blockaddress(@computed, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  tail call void @elsewhere(i32 1)
  ret void
b:
  ret void
}

declare void @elsewhere(i32)
declare i32 @personality(...)
