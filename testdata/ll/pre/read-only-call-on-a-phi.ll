; Each path has made the call on what it brings. In @overwritten one path has since changed the string.

define i64 @both_paths(i1 %c, ptr %a, ptr %b) {
entry:
  br i1 %c, label %l, label %r
l:
  %x = call i64 @length(ptr %a)
  call void @use(i64 %x)
  br label %join
r:
  %y = call i64 @length(ptr %b)
  call void @use(i64 %y)
  br label %join
join:
  %s = phi ptr [ %a, %l ], [ %b, %r ]
  %n = call i64 @length(ptr %s)
  ret i64 %n
}

define i64 @overwritten(i1 %c, ptr noalias %a, ptr noalias %b) {
entry:
  br i1 %c, label %l, label %r
l:
  %x = call i64 @length(ptr %a)
  call void @use(i64 %x)
  store i8 0, ptr %a
  br label %join
r:
  %y = call i64 @length(ptr %b)
  call void @use(i64 %y)
  store i8 0, ptr %a
  br label %join
join:
  %s = phi ptr [ %a, %l ], [ %b, %r ]
  %n = call i64 @length(ptr %s)
  ret i64 %n
}

; The next round reads what this one wrote.
define void @round_a_loop(ptr %first) {
entry:
  %x = call i64 @length(ptr %first)
  call void @use(i64 %x)
  br label %loop
loop:
  %s = phi ptr [ %first, %entry ], [ %next, %loop ]
  %n = call i64 @length(ptr %s)
  %next = getelementptr i8, ptr %s, i64 1
  %m = call i64 @length(ptr %next)
  call void @use(i64 %m)
  store i8 0, ptr %next
  %more = icmp ne i64 %n, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i64 @length(ptr) nounwind willreturn memory(argmem: read)
declare void @use(i64) nounwind willreturn memory(inaccessiblemem: write)
