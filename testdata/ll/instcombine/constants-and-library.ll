; PASSES: inferattrs,instcombine
; EXPECT @sizes /ret i64 40/ == 1
; EXPECT @quarter /fmul double %x, 2.5/ == 1
; EXPECT @third /fdiv/ == 1
; EXPECT @pi /call/ == 0
; EXPECT @rounded_by_the_library /call/ == 1
; EXPECT @powers /pow/ == 1
; EXPECT @fused /call/ == 1
; EXPECT @last_seen /select/ == 0
target datalayout = "e-i64:64-n8:16:32:64"

%node = type { i8, ptr, i32 }
@format = constant [26 x i8] c"%ld %a %a %a %a %a %a %d\0A\00"
declare i32 @printf(ptr, ...)
declare double @atan(double)
declare double @pow(double, double)
declare double @llvm.pow.f64(double, double)
declare double @llvm.fmuladd.f64(double, double, double)

define i64 @sizes() {
  %end = getelementptr %node, ptr null, i32 1
  %size = ptrtoint ptr %end to i64
  %sum = add i64 %size, ptrtoint (ptr getelementptr (%node, ptr null, i32 0, i32 2) to i64)
  ret i64 %sum
}

define double @quarter(double %x) {
  %r = fdiv double %x, 4.0
  ret double %r
}

define double @third(double %x) {
  %r = fdiv double %x, 3.0
  ret double %r
}

define double @pi() {
  %r = call double @atan(double 1.0)
  ret double %r
}

define double @rounded_by_the_library() {
  %r = call double @atan(double 2.0)
  ret double %r
}

; The library's pow sets errno for 1 / 0.
define double @powers(double %x) {
  %a = call double @llvm.pow.f64(double %x, double -1.0)
  %b = call double @pow(double %a, double -1.0)
  %c = call double @pow(double %b, double 1.0)
  ret double %c
}

; The second product is rounded, so its result depends on whether the target fuses.
define double @fused() {
  %a = call double @llvm.fmuladd.f64(double 1.5, double 2.0, double 0.1)
  %b = call double @llvm.fmuladd.f64(double %a, double 0.1, double 1.0)
  ret double %b
}

define i32 @last_seen(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %kept, %loop ]
  %next = add i32 %i, 1
  %low = and i32 %next, 7
  %found = icmp eq i32 %low, 0
  %kept = select i1 %found, i32 %next, i32 %old
  br i1 %found, label %done, label %loop
done:
  ret i32 %kept
}

define i32 @main() {
  %a = call i64 @sizes()
  %b = call double @quarter(double 0.3)
  %c = call double @third(double 0.3)
  %d = call double @pi()
  %e = call double @rounded_by_the_library()
  %f = call double @powers(double 0.3)
  %g = call double @fused()
  %h = call i32 @last_seen(i32 10)
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, double %b, double %c, double %d, double %e, double %f, double %g, i32 %h)
  ret i32 0
}
