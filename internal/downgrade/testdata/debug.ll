@text = constant i8 0, !dbg !10

define i32 @f(i32 %x, i32 %y) !dbg !3 {
  %slot = alloca i32, !DIAssignID !9
    #dbg_assign(i32 poison, !5, !DIExpression(), !9, ptr %slot, !DIExpression(), !7)
    #dbg_value(!DIArgList(i32 %x, i32 %y), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  br label %loop, !dbg !7
loop:
  br label %loop, !dbg !7, !llvm.loop !12
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C17, file: !1, emissionKind: FullDebug, globals: !{!10})
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5, !8}, templateParams: !{!13}, keyInstructions: true)
!4 = !DISubroutineType(types: !{!6})
!5 = !DILocalVariable(name: "sum", scope: !3, type: !6)
!declared = !{!15}
!15 = distinct !DISubprogram(name: "g", spFlags: 0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 41, scope: !3, atomGroup: 1, atomRank: 1)
!8 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !3, entity: !14)
!9 = distinct !DIAssignID()
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(scope: null, file: !1, type: !6, isLocal: true, isDefinition: true)
!12 = distinct !{!12, !7, !{!"llvm.loop.mustprogress"}}
!13 = !DITemplateValueParameter(name: "p", type: !6, value: ptr @text)
!14 = !DICompositeType(tag: DW_TAG_enumeration_type, elements: !{!DIEnumerator(name: "big", value: 18446744073709551615, isUnsigned: true)})
