; PASSES: deadargelim,mergefunc
; LLVM: 14
; Debug info spells the old type of @b, which @a no longer has.
; EXPECT module /^define internal/ == 1
; EXPECT module /value: void \(i32, i32\)\* poison/ == 1
declare void @effect(i32)

define internal void @a(i32 %x, i32 %unused) {
  call void @effect(i32 %x)
  ret void
}

define internal void @b(i32 %x, i32 %unused) {
  call void @effect(i32 %x)
  ret void
}

define void @f(i32 %x) !dbg !4 {
  call void @a(i32 %x, i32 %x)
  call void @b(i32 %x, i32 %x)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cc", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "f", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0, templateParams: !{!5})
!5 = !DITemplateValueParameter(name: "F", value: void (i32, i32)* @b)
