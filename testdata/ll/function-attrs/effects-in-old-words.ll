; PASSES: inferattrs,gvn,function-attrs
; LLVM: 14
define i32 @get(i32* %p) {
  %v = load i32, i32* %p
  ret i32 %v
}

define void @set(i32* %p, i32* %unused) {
  store i32 0, i32* %p
  ret void
}

define void @fail() {
  call void @abort()
  unreachable
}

define i8* @fresh(i64 %n) {
  %p = call i8* @malloc(i64 %n)
  ret i8* %p
}

define i32 @twice(i32* %p, i8* %s) {
  %a = call i32 @get(i32* %p)
  %n = call i64 @strlen(i8* %s)
  %b = call i32 @get(i32* %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}

declare void @abort()
declare i8* @malloc(i64)
declare i64 @strlen(i8*)
