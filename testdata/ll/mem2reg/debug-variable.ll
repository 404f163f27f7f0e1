; PASSES: mem2reg
; The variable follows each stored value and the phi.

define i32 @f(i1 %c, i32 %x) !dbg !3 {
entry:
  %v = alloca i32
    #dbg_declare(ptr %v, !5, !DIExpression(), !7)
  store i32 0, ptr %v, !dbg !7
  br i1 %c, label %set, label %done
set:
  store i32 %x, ptr %v, !dbg !8
  br label %done
done:
  %r = load i32, ptr %v, !dbg !8
  ret i32 %r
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
