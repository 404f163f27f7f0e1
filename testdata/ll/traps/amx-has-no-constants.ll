; No constant of type x86_amx may be an argument, whichever way it would get there.

define void @f(ptr %p, ptr %q) {
entry:
  %cast = bitcast <256 x i32> poison to x86_amx
  call void @llvm.x86.tilestored64.internal(i16 8, i16 32, ptr %p, i64 64, x86_amx %cast)
  br label %next
next:
  %merged = phi x86_amx [ undef, %entry ]
  call void @llvm.x86.tilestored64.internal(i16 8, i16 32, ptr %p, i64 64, x86_amx %merged)
  ret void
}

declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)
