; PASSES: function-attrs,gvn
; The linker may keep another copy of these bodies: any body for weak, and for the ODR kinds one
; that was optimized less and still reads memory. Nothing may be inferred from the copy seen here.
; The "subject" attribute marks the groups to look at.
; EXPECT module /^attributes .*(memory\(|nounwind|willreturn).*"subject"/ == 0
; EXPECT module /^define .*@(any|odr|elsewhere)\(.*(captures|readnone|readonly)/ == 0
; EXPECT @f /call .*@any\(/ == 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define weak i32 @any(ptr %p) noinline "subject" {
  ret i32 0
}

define linkonce_odr i32 @odr(ptr %p) noinline "subject" {
  ret i32 0
}

define available_externally i32 @elsewhere(ptr %p) noinline "subject" {
  ret i32 0
}

define i32 @f(ptr %p) "subject" {
  %a = call i32 @any(ptr %p)
  %b = call i32 @any(ptr %p)
  %c = call i32 @odr(ptr %p)
  %d = call i32 @elsewhere(ptr %p)
  %r = add i32 %c, %d
  ret i32 %r
}
