; PASSES: sroa
%V = type { i64, i64 }
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i64 @f(i64 %x, i64 %n) {
entry:
  %a = alloca %V
  %b = alloca %V
  %ay = getelementptr %V, ptr %a, i32 0, i32 1
  store i64 0, ptr %a
  store i64 %x, ptr %ay
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  %u = load i64, ptr %b
  %v = load i64, ptr %ay
  %w = add i64 %u, %v
  store i64 %w, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 16, i1 false)
  %i1 = add i64 %i, 1
  %c = icmp slt i64 %i1, %n
  br i1 %c, label %loop, label %done
done:
  %r = load i64, ptr %a
  ret i64 %r
}
