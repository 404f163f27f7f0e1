; calloc, a fresh slot, a lifetime's start, and a constant that a pointer is known to equal.

@table = constant [2 x i32] [i32 5, i32 9]

declare noalias ptr @calloc(i64, i64) allockind("alloc,zeroed")
declare void @llvm.lifetime.start.p0(ptr)
declare void @use(...)

define void @f(ptr %p) {
entry:
  %fresh = alloca i16
  %again = alloca i32
  %zeroed = call ptr @calloc(i64 1, i64 16)
  %at = getelementptr i8, ptr %zeroed, i64 8
  %a = load double, ptr %at
  %b = load i16, ptr %fresh
  store i32 1, ptr %again
  call void @llvm.lifetime.start.p0(ptr %again)
  %c = load i32, ptr %again
  call void (...) @use(double %a, i16 %b, i32 %c)
  %is = icmp eq ptr %p, @table
  br i1 %is, label %known, label %done
known:
  %second = getelementptr i32, ptr %p, i64 1
  %d = load i32, ptr %second
  call void (...) @use(i32 %d, ptr %p)
  br label %done
done:
  ret void
}
