; PASSES: sroa
; The variable has 12 bytes in a slot of 16, and the last piece is cut to fit it.
target datalayout = "e-i64:64"

define i64 @f(i64 %x, i64 %y) !dbg !3 {
  %s = alloca [16 x i8], align 8
  %one = alloca [8 x i8], align 8
    #dbg_declare(ptr %s, !5, !DIExpression(), !9)
    #dbg_declare(ptr %one, !7, !DIExpression(), !9)
  %f = getelementptr i8, ptr %s, i64 8
  store i64 %x, ptr %s
  store i64 %y, ptr %f
  store i32 1, ptr %one
  %r = load i64, ptr %f
  ret i64 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "s", scope: !3, type: !6)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "S", baseType: !10)
!7 = !DILocalVariable(name: "one", scope: !3, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 1, scope: !3)
!10 = !DICompositeType(tag: DW_TAG_structure_type, size: 96, elements: !{})
