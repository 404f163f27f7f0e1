; PASSES: default<O2>
; A swifterror slot may not be handed to llvm.lifetime.start. The output must be valid.
; EXPECT @caller /call .*@callee/ == 0
declare void @may_fail(ptr swifterror)
define internal ptr @callee() alwaysinline {
  %e = alloca swifterror ptr
  store ptr null, ptr %e
  call void @may_fail(ptr swifterror %e)
  %r = load ptr, ptr %e
  ret ptr %r
}
define ptr @caller() {
  %r = call ptr @callee()
  ret ptr %r
}
