; PASSES: default<O2>
; An alwaysinline function with a destructor, called in a catch block on Windows. LLVM inlines,
; and the "i" operand compiles only if that is done.
; EXPECT @caller /call void @step/ == 0
target triple = "x86_64-pc-windows-msvc"
declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @destroy() nounwind
define internal void @step(i32 %n) alwaysinline personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  call void @destroy() [ "funclet"(token %c) ]
  cleanupret from %c unwind to caller
done:
  call void asm sideeffect "# $0", "i"(i32 %n)
  ret void
}
define void @caller() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  call void @step(i32 3) [ "funclet"(token %c) ]
  call void @step(i32 4) [ "funclet"(token %c) ]
  catchret from %c to label %done
done:
  ret void
}
