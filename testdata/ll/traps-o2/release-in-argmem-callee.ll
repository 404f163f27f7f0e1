; PASSES: default<O2>
; The callee touches only its argument, but it is not nosync: it releases. What was stored before it must be there by then.
; EXPECT @publish /store i32 1/ == 1
declare void @unlock(ptr) memory(argmem: readwrite) nounwind willreturn
@data = global i32 0
@lock = global i32 0
define void @publish() {
  store i32 1, ptr @data
  call void @unlock(ptr @lock)
  call void @unlock(ptr @lock)
  store i32 2, ptr @data
  ret void
}
