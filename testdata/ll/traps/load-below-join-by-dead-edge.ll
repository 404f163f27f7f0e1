; Only once the edge from %never is known to be dead does %join lie above %tail. The address
; is computed in %tail, so a load that moves above %join needs its own copy of it.

define i64 @f(ptr %p, i1 %c) {
entry:
  br i1 true, label %fork, label %never
never:
  br label %tail
fork:
  br i1 %c, label %write, label %join
write:
  %at = getelementptr i8, ptr %p, i64 4
  store i64 1, ptr %at
  br label %join
join:
  br label %tail
tail:
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i64, ptr %q
  ret i64 %v
}
