; PASSES: inferattrs,gvn,function-attrs
define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define void @set(ptr %p, ptr %unused) {
  store i32 0, ptr %p
  ret void
}

define void @fail() {
  call void @abort()
  unreachable
}

define ptr @fresh(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

define i32 @twice(ptr %p, ptr %s) {
  %a = call i32 @get(ptr %p)
  %n = call i64 @strlen(ptr %s)
  %b = call i32 @get(ptr %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}

declare void @abort()
declare ptr @malloc(i64)
declare i64 @strlen(ptr)
declare void @recent(ptr captures(none))
