; PASSES: mem2reg
; LLVM: 14
; EXPECT @f /alloca/ == 0
; No call of three arguments may be made to this llvm.dbg.value.
define i32 @f(i32 %x) !dbg !4 {
  %s = alloca i32
  call void @llvm.dbg.declare(metadata i32* %s, metadata !5, metadata !DIExpression()), !dbg !6
  store i32 %x, i32* %s
  %v = load i32, i32* %s
  ret i32 %v
}
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "s", scope: !4)
!6 = !DILocation(line: 1, scope: !4)
