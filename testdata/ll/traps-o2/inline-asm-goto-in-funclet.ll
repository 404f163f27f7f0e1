; PASSES: default<O2>
; A callbr may not name a funclet pad in a bundle. The output must be valid, with the asm goto inlined.
; EXPECT @caller /callbr/ == 1
target triple = "x86_64-pc-windows-msvc"
declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @other() nounwind
define internal void @callee() alwaysinline {
  callbr void asm sideeffect "", "!i"() to label %fall [label %taken]
fall:
  ret void
taken:
  call void @other()
  ret void
}
define void @caller() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  call void @callee() [ "funclet"(token %c) ]
  cleanupret from %c unwind to caller
done:
  ret void
}
