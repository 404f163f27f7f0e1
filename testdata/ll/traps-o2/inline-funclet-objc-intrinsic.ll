; PASSES: default<O2>
; An intrinsic that is lowered to a call needs the funclet bundle too. The output must be valid.
; EXPECT @caller /call .*@callee/ == 0
target triple = "x86_64-pc-windows-msvc"
declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @llvm.objc.release(ptr)
define internal void @callee(ptr %p) alwaysinline {
  call void @llvm.objc.release(ptr %p)
  ret void
}
define void @caller(ptr %p) personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  call void @callee(ptr %p) [ "funclet"(token %c) ]
  cleanupret from %c unwind to caller
done:
  ret void
}
