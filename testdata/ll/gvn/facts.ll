; What a branch or an assumption shows decides later compares, and only those that it dominates.

declare void @llvm.assume(i1)
declare void @use(...)

define void @f(i32 %x, i32 %y, ptr %p) {
entry:
  %small = icmp ult i32 %x, 5
  br i1 %small, label %then, label %done
then:
  %implied = icmp slt i32 %x, 10
  %open = icmp ult i32 %x, 3
  %masked = and i32 %x, 7
  %before = icmp eq ptr %p, null
  call void (...) @use(i1 %implied, i1 %open, i32 %masked, i1 %before)
  %valid = icmp ne ptr %p, null
  call void @llvm.assume(i1 %valid)
  %after = icmp eq ptr %p, null
  call void (...) @use(i1 %after)
  br label %done
done:
  %unknown = icmp slt i32 %x, 10
  call void (...) @use(i1 %unknown)
  ret void
}
