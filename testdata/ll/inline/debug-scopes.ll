; PASSES: inline
; Inlined locations need an inlinedAt chain, and a call that comes from a body without debug
; information needs a location. LLVM drops bad debug information with only a warning,
; so the check is that the compile unit is still there.
; EXPECT module /DICompileUnit/ == 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @leaf(i32 %x) alwaysinline !dbg !4 {
    #dbg_value(i32 %x, !8, !DIExpression(), !9)
  %v = call i32 @opaque(i32 %x), !dbg !9
  ret i32 %v, !dbg !9
}

define internal i32 @bare(i32 %x) alwaysinline {
  %v = call i32 @kept(i32 %x)
  ret i32 %v
}

define i32 @kept(i32 %x) noinline !dbg !5 {
  %v = call i32 @opaque(i32 %x), !dbg !10
  ret i32 %v, !dbg !10
}

define i32 @f(i32 %x) !dbg !6 {
  %a = call i32 @leaf(i32 %x), !dbg !11
  %b = call i32 @leaf(i32 %a), !dbg !12
  %c = call i32 @bare(i32 %b), !dbg !12
  ret i32 %c, !dbg !12
}

declare i32 @opaque(i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{!7, !7})
!4 = distinct !DISubprogram(name: "leaf", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "kept", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "f", file: !1, line: 9, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1, line: 1, type: !7)
!9 = !DILocation(line: 2, scope: !4)
!10 = !DILocation(line: 6, scope: !5)
!11 = !DILocation(line: 10, scope: !6)
!12 = !DILocation(line: 11, scope: !6)
