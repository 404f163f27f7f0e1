; PASSES: lower-constant-intrinsics<keep-unknown>
@table = global [10 x i8] zeroinitializer
@replaceable = weak global [10 x i8] zeroinitializer
declare i1 @llvm.is.constant.i64(i64)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare void @sizes(i64, i64, i64, i64, i64, i64)
declare void @answers(i1, i1, i1)

define void @f(ptr %p, i64 %x) {
  %slot = alloca [16 x i8]
  %inside = getelementptr i8, ptr %slot, i64 4
  %past = getelementptr i8, ptr %slot, i64 20
  %twelve = call i64 @llvm.objectsize.i64.p0(ptr %inside, i1 false, i1 true, i1 false)
  %none = call i64 @llvm.objectsize.i64.p0(ptr %past, i1 false, i1 true, i1 false)
  %ten = call i64 @llvm.objectsize.i64.p0(ptr @table, i1 true, i1 true, i1 false)
  %weak = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  call void @sizes(i64 %twelve, i64 %none, i64 %ten, i64 %weak, i64 %most, i64 %least)
  %yes = call i1 @llvm.is.constant.i64(i64 %twelve)
  %no = call i1 @llvm.is.constant.i64(i64 %x)
  %linked = call i1 @llvm.is.constant.i64(i64 ptrtoint (ptr @table to i64))
  call void @answers(i1 %yes, i1 %no, i1 %linked)
  ret void
}
