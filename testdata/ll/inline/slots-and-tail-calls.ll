; PASSES: inline
; The inlined slot gets a lifetime. The callee's tail call is handed the caller's slot, so it loses its marker.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @fill(ptr)

define internal void @helper(ptr %theirs) {
  %own = alloca [16 x i8]
  call void @fill(ptr %own)
  tail call void @fill(ptr %theirs)
  ret void
}

define void @f() {
  %slot = alloca i64
  call void @helper(ptr %slot)
  ret void
}

define void @g(ptr %p) {
  tail call void @helper(ptr %p)
  ret void
}
