; Once its load is forwarded, nothing reads the slot, so its stores and markers are dead too.

declare void @llvm.lifetime.start.p0(ptr)

define i32 @f(i32 %x) {
  %slot = alloca [2 x i32]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %second = getelementptr i32, ptr %slot, i64 1
  store i32 %x, ptr %second
  %v = load i32, ptr %second
  ret i32 %v
}
