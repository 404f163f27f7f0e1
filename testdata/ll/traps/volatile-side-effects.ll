; A volatile access may change the bytes that it reads and state that has no address, but no other bytes.

define i32 @source_of_a_copy(ptr noalias %to, ptr noalias %from) {
  %a = load i32, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 true)
  %b = load i32, ptr %from
  %d = sub i32 %b, %a
  ret i32 %d
}

define i32 @hidden_state(ptr %p) {
  %a = call i32 @status()
  store volatile i32 1, ptr %p
  %b = call i32 @status()
  %d = sub i32 %b, %a
  ret i32 %d
}

define i32 @other_bytes(ptr %p) {
  %next = getelementptr i32, ptr %p, i64 1
  %a = load i32, ptr %next
  %x = load volatile i32, ptr %p
  %b = load i32, ptr %next
  %d = sub i32 %b, %a
  ret i32 %d
}

declare i32 @status() nounwind willreturn memory(inaccessiblemem: read)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
