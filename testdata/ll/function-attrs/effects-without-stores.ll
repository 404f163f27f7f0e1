; PASSES: function-attrs,gvn
; No store is in sight, but none of these callees merely reads. Calls that do a volatile load or
; assembly with side effects are neither merged nor dropped, and an acquire load rules out nosync.
; EXPECT @f /call .*@read_port\(/ == 2
; EXPECT @f /call .*@pause\(/ == 2
; EXPECT module /^attributes .*nosync.*"subject"/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@flag = global i32 0

define i32 @read_port(ptr %port) noinline {
  %v = load volatile i32, ptr %port, align 4
  ret i32 %v
}

define void @pause() noinline {
  call void asm sideeffect "pause", ""() nounwind
  ret void
}

define i32 @acquire() noinline "subject" {
  %v = load atomic i32, ptr @flag acquire, align 4
  ret i32 %v
}

define i32 @f(ptr %port) {
  %a = call i32 @read_port(ptr %port)
  %b = call i32 @read_port(ptr %port)
  call void @pause()
  call void @pause()
  ret i32 %b
}
