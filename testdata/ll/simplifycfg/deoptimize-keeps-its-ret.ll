; PASSES: simplifycfg
; A ret must follow llvm.experimental.deoptimize, whatever type its name ends in.
declare void @llvm.experimental.deoptimize.isVoid(...)
declare void @work()

define void @f(i1 %holds) {
  br i1 %holds, label %fast, label %slow
slow:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
fast:
  call void @work()
  ret void
}
