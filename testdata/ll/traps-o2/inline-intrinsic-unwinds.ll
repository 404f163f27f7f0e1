; PASSES: default<O2>
; An intrinsic that may unwind, such as a statepoint, must become an invoke like any other call
; when its function is inlined at an invoke. Otherwise the exception misses the handler.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
define void @thrower() noinline {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}
define internal void @step() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @thrower, i32 0, i32 0, i32 0, i32 0)
  ret void
}
define i32 @main() gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  invoke void @step() to label %missed unwind label %caught
missed:
  ret i32 1
caught:
  %l = landingpad { ptr, i32 } catch ptr null
  %p = extractvalue { ptr, i32 } %l, 0
  call ptr @__cxa_begin_catch(ptr %p)
  call void @__cxa_end_catch()
  ret i32 0
}
