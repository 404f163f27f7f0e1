; PASSES: default<O2>
; An exception that a landing pad neither catches nor cleans up for leaves the function at the invoke.
; A store before it is seen by the caller, even if both successors overwrite it.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@state = global i32 0, align 4
@_ZTIi = external constant ptr
@_ZTId = external constant ptr

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define weak void @throws_int() willreturn memory(inaccessiblemem: readwrite) {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}

define void @catches_double() noinline personality ptr @__gxx_personality_v0 {
entry:
  store i32 1, ptr @state, align 4
  invoke void @throws_int() to label %fine unwind label %pad
fine:
  store i32 2, ptr @state, align 4
  ret void
pad:
  %l = landingpad { ptr, i32 } catch ptr @_ZTId
  store i32 3, ptr @state, align 4
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @catches_double() to label %missed unwind label %caught
missed:
  ret i32 2
caught:
  %l = landingpad { ptr, i32 } catch ptr null
  %p = extractvalue { ptr, i32 } %l, 0
  %object = call ptr @__cxa_begin_catch(ptr %p)
  call void @__cxa_end_catch()
  %got = load i32, ptr @state, align 4
  %bad = icmp ne i32 %got, 1
  %status = zext i1 %bad to i32
  ret i32 %status
}
