; PASSES: loop-unroll-full
; Unrolling an inner loop can leave such a run of records. A copy needs only the last, or each level would multiply them.
declare void @use(i32)

define void @f() !dbg !4 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 10, !5, !DIExpression(), !7)
    #dbg_value(i32 11, !5, !DIExpression(), !7)
    #dbg_value(i32 12, !5, !DIExpression(), !7)
    #dbg_value(i32 13, !5, !DIExpression(), !7)
    #dbg_value(i32 %i, !5, !DIExpression(), !7)
  call void @use(i32 %i), !dbg !7
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "f", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "j", scope: !4, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 3, scope: !4)
