; PASSES: inline
; An inlined resume must go to the caller's handler, and the inlined cleanup pad must gain the
; caller's catch clause, or the unwinder finds no handler. @plain also has to gain a personality.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@cleanups = global i32 0

define internal void @guarded(i1 %fail) alwaysinline personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throw_if(i1 %fail) to label %fine unwind label %tidy
fine:
  ret void
tidy:
  %inner = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @cleanups, align 4
  resume { ptr, i32 } %inner
}

define void @plain(i1 %fail) noinline {
  call void @guarded(i1 %fail)
  ret void
}

define i32 @f(i1 %fail) noinline personality ptr @__gxx_personality_v0 {
entry:
  invoke void @guarded(i1 %fail) to label %fine unwind label %caught
fine:
  ret i32 0
caught:
  %pad = landingpad { ptr, i32 } catch ptr @_ZTIi
  %e = extractvalue { ptr, i32 } %pad, 0
  call void @swallow(ptr %e)
  %n = load i32, ptr @cleanups, align 4
  %r = add i32 %n, 10
  ret i32 %r
}

define i32 @main() {
entry:
  call void @plain(i1 false)
  %got1 = call i32 @f(i1 false)
  %bad1 = icmp ne i32 %got1, 0
  %got2 = call i32 @f(i1 true)
  %bad2 = icmp ne i32 %got2, 11
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}

define void @throw_if(i1 %c) noinline memory(inaccessiblemem: readwrite) {
entry:
  br i1 %c, label %throw, label %done
throw:
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
done:
  ret void
}

define void @swallow(ptr %e) noinline {
  %object = call ptr @__cxa_begin_catch(ptr %e)
  call void @__cxa_end_catch()
  ret void
}

@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
