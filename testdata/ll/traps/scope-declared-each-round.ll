; The scope is a new one in each round, so the store of one round may change what the next loads.

declare void @llvm.experimental.noalias.scope.decl(metadata)

define i32 @f(ptr %p, ptr %q, i32 %n) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %odd = trunc i32 %i to i1
  br i1 %odd, label %read, label %write
read:
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
write:
  store i32 7, ptr %q, !noalias !2
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
}

define i32 @main() {
  %cell = alloca i32
  %got = call i32 @f(ptr %cell, ptr %cell, i32 2)
  %status = sub i32 %got, 7
  ret i32 %status
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
