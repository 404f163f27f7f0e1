; PASSES: simplifycfg<switch-to-lookup>
; LLVM: 14

@a = global i32 11
@b = global i32 22
@mine = thread_local global i32 33

define i32* @shared(i32 %x) {
entry:
  switch i32 %x, label %none [
    i32 0, label %first
    i32 1, label %second
    i32 2, label %third
  ]
first:
  ret i32* @a
second:
  ret i32* @b
third:
  ret i32* @a
none:
  ret i32* null
}

; A thread's variable has no address that a table could hold.
define i32* @per_thread(i32 %x) {
entry:
  switch i32 %x, label %none [
    i32 0, label %first
    i32 1, label %second
    i32 2, label %third
  ]
first:
  ret i32* @a
second:
  ret i32* @b
third:
  ret i32* @mine
none:
  ret i32* null
}
