; PASSES: mergefunc
; A call of a function that has a subprogram needs a location, which this call of @bare lacks.
; EXPECT @f /call i32 @bare/ == 1
define internal i32 @described(i32 %x) !dbg !4 {
  ret i32 %x
}

define internal i32 @bare(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x) !dbg !5 {
  %r = call i32 @described(i32 %x), !dbg !6
  %s = call i32 @bare(i32 %r)
  ret i32 %s
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cc", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "described", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "f", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 1, scope: !5)
