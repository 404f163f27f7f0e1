; PASSES: default<O2>
; A memcpy that reads a slot by name may also write it, through a pointer that escaped earlier.
; A snapshot of that slot must then keep memory of its own.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Buf = type { ptr, [16 x i8], [8 x i8] } ; a cursor into its own data, the data, a word

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @init(ptr %b) noinline {
  %data = getelementptr inbounds i8, ptr %b, i64 8
  %word = getelementptr inbounds i8, ptr %b, i64 24
  call void @llvm.memset.p0.i64(ptr %data, i8 1, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %word, i8 2, i64 8, i1 false)
  store ptr %data, ptr %b, align 8
  ret void
}

define i8 @before_append(i64 %i, i64 %n) noinline {
  %b = alloca %Buf, align 8
  %saved = alloca %Buf, align 8
  call void @init(ptr %b)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %saved, ptr align 8 %b, i64 32, i1 false)
  %cursor = load ptr, ptr %b, align 8
  %word = getelementptr inbounds i8, ptr %b, i64 24
  call void @llvm.memcpy.p0.p0.i64(ptr %cursor, ptr %word, i64 %n, i1 false)
  %p = getelementptr inbounds %Buf, ptr %saved, i64 0, i32 1, i64 %i
  %v = load i8, ptr %p, align 1
  ret i8 %v
}

define i32 @main() {
  %got = call i8 @before_append(i64 1, i64 4)
  %bad = icmp ne i8 %got, 1
  %status = zext i1 %bad to i32
  ret i32 %status
}
