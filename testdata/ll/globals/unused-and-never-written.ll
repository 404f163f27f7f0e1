; PASSES: globalopt,gvn,globaldce
; A comdat stays or goes as a whole. Debug info keeps nothing alive.

$kept = comdat any
$gone = comdat any

@limit = internal global i32 7
@counter = internal global i32 0
@guard = linkonce_odr global i8 0, comdat($kept)
@orphan = private constant ptr @gone

define linkonce_odr void @kept() comdat {
  ret void
}

; Function Attrs: nounwind
define linkonce_odr void @gone() #0 comdat !note !1 {
  ret void
}

define available_externally i32 @elsewhere() {
  call void @gone()
  ret i32 1
}

define i32 @f() {
  call void @kept()
  %a = call i32 @elsewhere()
  store i32 %a, ptr @counter
  %limit = load i32, ptr @limit
  ret i32 %limit
}

attributes #0 = { nounwind }

!named = !{!0}
!0 = !DITemplateValueParameter(value: ptr @gone)
!1 = !{!2}
!2 = !{!"only @gone names this"}
