; PASSES: default<O0>
; alwaysinline overrules weak linkage, musttail on either side, a collector and, on a call, the callee's noinline.
; EXPECT module /call .*@(weak|dispatch|collected|reluctant|nullable)\(/ == 0
; EXPECT @handler /musttail call/ == 1
; EXPECT @starter /musttail/ == 0
; EXPECT module /^define .*@gains.* gc "shadow-stack"/ == 1
; EXPECT module /^attributes .*null_pointer_is_valid.*"subject"/ == 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define weak i32 @weak(i32 %x) alwaysinline {
  ret i32 %x
}

define internal i32 @dispatch(ptr %next, i32 %x) alwaysinline {
  %done = icmp eq i32 %x, 0
  br i1 %done, label %stop, label %go
go:
  %r = musttail call i32 %next(ptr %next, i32 %x)
  ret i32 %r
stop:
  ret i32 7
}

define i32 @handler(ptr %next, i32 %x) {
  %less = sub i32 %x, 1
  %r = musttail call i32 @dispatch(ptr %next, i32 %less)
  ret i32 %r
}

define i32 @starter(i32 %x) {
  %r = call i32 @dispatch(ptr @handler, i32 %x)
  %same = call i32 @weak(i32 %r)
  ret i32 %same
}

define internal void @collected() alwaysinline gc "shadow-stack" {
  ret void
}

define internal i32 @nullable() alwaysinline null_pointer_is_valid {
  %v = load i32, ptr null
  ret i32 %v
}

define i32 @gains() "subject" {
  call void @collected()
  %v = call i32 @nullable()
  ret i32 %v
}

define i32 @reluctant(i32 %x) noinline {
  %r = sub i32 %x, 7
  ret i32 %r
}

define i32 @main() {
  %seven = call i32 @starter(i32 5)
  %status = call i32 @reluctant(i32 %seven) #0
  ret i32 %status
}

attributes #0 = { alwaysinline }
