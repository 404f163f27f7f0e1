; PASSES: default<O2>
; Copying integers into a float array is the legal way to change their type. If a callee is handed the
; original instead, its float-tagged loads are false once it is inlined next to the int-tagged stores.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; Too large to inline until %smooth is known.
define float @lane(ptr %v, i64 %n, i1 %smooth) {
entry:
  %p = getelementptr inbounds float, ptr %v, i64 %n
  %first = load float, ptr %p, align 4, !tbaa !4
  br i1 %smooth, label %long, label %short
short:
  ret float %first
long:
  %m1 = fmul float %first, %first
  %a1 = fadd float %m1, 1.0
  %m2 = fmul float %a1, %first
  %a2 = fadd float %m2, 2.0
  %m3 = fmul float %a2, %first
  %a3 = fadd float %m3, 3.0
  %m4 = fmul float %a3, %first
  %a4 = fadd float %m4, 4.0
  %m5 = fmul float %a4, %first
  %a5 = fadd float %m5, 5.0
  %m6 = fmul float %a5, %first
  %a6 = fadd float %m6, 6.0
  %m7 = fmul float %a6, %first
  %a7 = fadd float %m7, 7.0
  %m8 = fmul float %a7, %first
  %a8 = fadd float %m8, 8.0
  %m9 = fmul float %a8, %first
  %a9 = fadd float %m9, 9.0
  %m10 = fmul float %a9, %first
  %a10 = fadd float %m10, 10.0
  %m11 = fmul float %a10, %first
  %a11 = fadd float %m11, 11.0
  %m12 = fmul float %a11, %first
  %a12 = fadd float %m12, 12.0
  %m13 = fmul float %a12, %first
  %a13 = fadd float %m13, 13.0
  %m14 = fmul float %a13, %first
  %a14 = fadd float %m14, 14.0
  %m15 = fmul float %a14, %first
  %a15 = fadd float %m15, 15.0
  %m16 = fmul float %a15, %first
  %a16 = fadd float %m16, 16.0
  %m17 = fmul float %a16, %first
  %a17 = fadd float %m17, 17.0
  %m18 = fmul float %a17, %first
  %a18 = fadd float %m18, 18.0
  %m19 = fmul float %a18, %first
  %a19 = fadd float %m19, 19.0
  %m20 = fmul float %a19, %first
  %a20 = fadd float %m20, 20.0
  %m21 = fmul float %a20, %first
  %a21 = fadd float %m21, 21.0
  %m22 = fmul float %a21, %first
  %a22 = fadd float %m22, 22.0
  %m23 = fmul float %a22, %first
  %a23 = fadd float %m23, 23.0
  %m24 = fmul float %a23, %first
  %a24 = fadd float %m24, 24.0
  %m25 = fmul float %a24, %first
  %a25 = fadd float %m25, 25.0
  %m26 = fmul float %a25, %first
  %a26 = fadd float %m26, 26.0
  %m27 = fmul float %a26, %first
  %a27 = fadd float %m27, 27.0
  %m28 = fmul float %a27, %first
  %a28 = fadd float %m28, 28.0
  %m29 = fmul float %a28, %first
  %a29 = fadd float %m29, 29.0
  %m30 = fmul float %a29, %first
  %a30 = fadd float %m30, 30.0
  %m31 = fmul float %a30, %first
  %a31 = fadd float %m31, 31.0
  %m32 = fmul float %a31, %first
  %a32 = fadd float %m32, 32.0
  %m33 = fmul float %a32, %first
  %a33 = fadd float %m33, 33.0
  %m34 = fmul float %a33, %first
  %a34 = fadd float %m34, 34.0
  %m35 = fmul float %a34, %first
  %a35 = fadd float %m35, 35.0
  %m36 = fmul float %a35, %first
  %a36 = fadd float %m36, 36.0
  %m37 = fmul float %a36, %first
  %a37 = fadd float %m37, 37.0
  %m38 = fmul float %a37, %first
  %a38 = fadd float %m38, 38.0
  %m39 = fmul float %a38, %first
  %a39 = fadd float %m39, 39.0
  %m40 = fmul float %a39, %first
  %a40 = fadd float %m40, 40.0
  %m41 = fmul float %a40, %first
  %a41 = fadd float %m41, 41.0
  %m42 = fmul float %a41, %first
  %a42 = fadd float %m42, 42.0
  %m43 = fmul float %a42, %first
  %a43 = fadd float %m43, 43.0
  %m44 = fmul float %a43, %first
  %a44 = fadd float %m44, 44.0
  %m45 = fmul float %a44, %first
  %a45 = fadd float %m45, 45.0
  %m46 = fmul float %a45, %first
  %a46 = fadd float %m46, 46.0
  %m47 = fmul float %a46, %first
  %a47 = fadd float %m47, 47.0
  %m48 = fmul float %a47, %first
  %a48 = fadd float %m48, 48.0
  %m49 = fmul float %a48, %first
  %a49 = fadd float %m49, 49.0
  %m50 = fmul float %a49, %first
  %a50 = fadd float %m50, 50.0
  ret float %a50
}

define internal float @as_float(ptr %bits, i64 %n, i1 %smooth) {
  %floats = alloca [8 x float], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %floats, ptr align 4 %bits, i64 32, i1 false)
  %r = call float @lane(ptr %floats, i64 %n, i1 %smooth)
  ret float %r
}

define float @before_and_after(ptr %bits, i64 %i, i64 %n) noinline {
  %before = call float @as_float(ptr %bits, i64 %n, i1 false)
  %p = getelementptr inbounds i32, ptr %bits, i64 %i
  store i32 1073741824, ptr %p, align 4, !tbaa !5
  %after = call float @as_float(ptr %bits, i64 %n, i1 false)
  %sum = fadd float %before, %after
  ret float %sum
}

@words = global [8 x i32] zeroinitializer, align 4

define i32 @main() {
  %got = call float @before_and_after(ptr @words, i64 1, i64 1)
  %bad = fcmp une float %got, 2.0
  %status = zext i1 %bad to i32
  ret i32 %status
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"float", !1, i64 0}
!3 = !{!"int", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
