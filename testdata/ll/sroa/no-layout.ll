; PASSES: sroa
; LLVM: 14
; With no datalayout the second field lies at byte 4 or at byte 8.

%T = type { i32, i64 }

define %T @by_field(%T %in, i1 %c) {
entry:
  %s = alloca %T
  store %T %in, %T* %s
  br i1 %c, label %change, label %done
change:
  %late = alloca i64
  store i64 5, i64* %late
  %five = load i64, i64* %late
  %f = getelementptr %T, %T* %s, i32 0, i32 1
  store i64 %five, i64* %f
  br label %done
done:
  %r = load %T, %T* %s
  ret %T %r
}

; Whether the load overlaps the store depends on the layout.
define i32 @by_byte() {
  %s = alloca %T
  %f = getelementptr %T, %T* %s, i32 0, i32 1
  store i64 5, i64* %f
  %words = bitcast %T* %s to i32*
  %second = getelementptr i32, i32* %words, i64 1
  %r = load i32, i32* %second
  ret i32 %r
}
