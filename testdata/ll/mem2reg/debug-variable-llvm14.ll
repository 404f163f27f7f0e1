; PASSES: mem2reg
; LLVM: 14
; Calls to llvm.dbg.value serve in place of records, and the lifetime markers go with their cast.

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.lifetime.start.p0i8(i64, i8*)

define i32 @f(i32 %0) !dbg !3 {
  %2 = alloca i32
  %3 = bitcast i32* %2 to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %3)
  call void @llvm.dbg.declare(metadata i32* %2, metadata !5, metadata !DIExpression()), !dbg !7
  %4 = add i32 %0, 1
  store i32 %4, i32* %2
  %5 = load i32, i32* %2
  ret i32 %5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "v", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
!8 = !DILocation(line: 5, scope: !3)
