; PASSES: inline,ipsccp,inline<late>,deadargelim
; A call that is inlined into a funclet gains its bundle, and keeps that under its new signature.
; EXPECT @f /@leaf\(i32 %x\) \[ "funclet"\(token %pad\) \]/ == 1
target triple = "x86_64-pc-windows-msvc"
declare i32 @__CxxFrameHandler3(...)
declare void @effect(i32)

define internal void @leaf(i32 %unused, i32 %x) noinline {
  call void @effect(i32 %x)
  ret void
}

define internal void @wrapper(i32 %x) alwaysinline {
  call void @leaf(i32 0, i32 %x)
  ret void
}

@pointer = global ptr @wrapper

define internal void @f(ptr %action, i32 %x) noinline personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @effect(i32 0) to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void %action(i32 %x) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

define void @top(i32 %x) {
  call void @f(ptr @wrapper, i32 %x)
  ret void
}
