; PASSES: inline
; noalias parameters and scopes hold within one call. If two inlined copies share their scopes,
; the second copy's load seems independent of the first copy's store, which it reads.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@left = global i32 1
@right = global i32 0

define internal void @scoped(ptr %to, ptr %from) alwaysinline {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i32, ptr %from, align 4, !noalias !2
  %w = add i32 %v, 1
  store i32 %w, ptr %to, align 4, !alias.scope !2
  ret void
}

define internal void @restricted(ptr noalias %to, ptr noalias %from) alwaysinline {
  %v = load i32, ptr %from, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %to, align 4
  ret void
}

; The first and third calls load from %a; %also_a, stored to in between, is the same cell.
define void @by_metadata(ptr %a, ptr %also_a, ptr %b) noinline {
  call void @scoped(ptr %b, ptr %a)
  call void @scoped(ptr %also_a, ptr %b)
  call void @scoped(ptr %b, ptr %a)
  ret void
}

define void @by_attribute(ptr %a, ptr %also_a, ptr %b) noinline {
  call void @restricted(ptr %b, ptr %a)
  call void @restricted(ptr %also_a, ptr %b)
  call void @restricted(ptr %b, ptr %a)
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @main() {
entry:
  call void @by_metadata(ptr @left, ptr @left, ptr @right)
  %got1 = load i32, ptr @right
  %bad1 = icmp ne i32 %got1, 4
  call void @by_attribute(ptr @left, ptr @left, ptr @right)
  %got2 = load i32, ptr @right
  %bad2 = icmp ne i32 %got2, 6
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}

declare void @llvm.experimental.noalias.scope.decl(metadata)
