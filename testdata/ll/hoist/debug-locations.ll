; A hoisted instruction belongs to neither line. A call must have a location, so it gets line 0.
; Its attributes are those that both copies had.

declare i32 @weigh(i32) nounwind willreturn memory(none)
declare void @use(i32, i32)

define void @f(i1 %c, i32 %x) !dbg !3 {
entry:
  br i1 %c, label %left, label %right, !dbg !7
left:
  %a = mul i32 %x, %x, !dbg !7
    #dbg_value(i32 %a, !5, !DIExpression(), !7)
  %wa = call noundef range(i32 0, 9) i32 @weigh(i32 noundef %a), !dbg !7
  call void @use(i32 0, i32 %wa), !dbg !7
  ret void
right:
  %b = mul i32 %x, %x, !dbg !8
    #dbg_value(i32 %b, !5, !DIExpression(), !8)
  %wb = call noundef i32 @weigh(i32 %b), !dbg !8
  call void @use(i32 1, i32 %wb), !dbg !8
  ret void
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
