; PASSES: default<O0>
; On Windows an inlined call joins the funclet that it lands in, and an inlined cleanup unwinds to the invoke's pad.
; EXPECT module /@(plain|cleans)/ == 0
; EXPECT @f /@work\(i32 1\) \[ "funclet"/ == 1
; EXPECT @f /cleanupret .* unwind label/ == 2
; EXPECT @f /cleanuppad within %/ == 1
; EXPECT @g /cleanupret .* unwind to caller/ == 1
target triple = "x86_64-pc-windows-msvc"
declare void @work(i32)
declare i32 @__CxxFrameHandler3(...)

define internal void @plain() alwaysinline {
  call void @work(i32 1)
  ret void
}

define internal void @cleans() alwaysinline personality ptr @__CxxFrameHandler3 {
  invoke void @work(i32 2) to label %fine unwind label %cleanup
fine:
  call void @work(i32 3)
  ret void
cleanup:
  %pad = cleanuppad within none []
  call void @work(i32 4) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
}

define void @f() personality ptr @__CxxFrameHandler3 {
  invoke void @cleans() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %outer
catch:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @plain() [ "funclet"(token %pad) ]
  invoke void @cleans() [ "funclet"(token %pad) ] to label %handled unwind label %outer
handled:
  catchret from %pad to label %done
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}

define void @g() {
  call void @cleans()
  ret void
}
