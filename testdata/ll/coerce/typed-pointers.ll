; A file with typed pointers gets the casts that it needs.
; LLVM: 14

define i32 @f(i64* %p, i64* noalias %out) {
  %wide = load i64, i64* %p, align 8
  store i64 %wide, i64* %out, align 8
  %halves = bitcast i64* %p to i32*
  %low = load i32, i32* %halves, align 8
  ret i32 %low
}

define float* @g(i8** %p, i8* %x) {
  store i8* %x, i8** %p
  %q = bitcast i8** %p to float**
  %v = load float*, float** %q
  ret float* %v
}
