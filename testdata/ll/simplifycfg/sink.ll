; PASSES: simplifycfg<sink-common-insts>
; What all ways into a block end with is done once, after they meet.

define void @stores(i1 %c, ptr %p, i32 %x) {
entry:
  br i1 %c, label %l, label %r
l:
  %a = add nsw i32 %x, 1
  store i32 %a, ptr %p, align 4
  br label %join
r:
  store i32 0, ptr %p, align 1
  br label %join
join:
  ret void
}

define i32 @some_ways(i32 %k, i32 %x, i32 %y) {
entry:
  switch i32 %k, label %join [
    i32 0, label %l
    i32 5, label %r
  ]
l:
  call void @effect()
  %a = call i32 @work(i32 %x, i32 1)
  br label %join
r:
  %b = call i32 @work(i32 %y, i32 1)
  br label %join
join:
  %v = phi i32 [ %a, %l ], [ %b, %r ], [ 0, %entry ]
  ret i32 %v
}

define void @not_to_be_merged(i1 %c) {
entry:
  br i1 %c, label %l, label %r
l:
  call void @effect() nomerge
  br label %join
r:
  call void @effect() nomerge
  br label %join
join:
  ret void
}

define void @failures(i32 %x) {
entry:
  switch i32 %x, label %done [
    i32 1, label %first
    i32 4, label %second
    i32 9, label %other
  ]
first:
  call void @fail(i32 %x, ptr @effect, i32 10, i32 1)
  unreachable
second:
  call void @fail(i32 %x, ptr @effect, i32 20, i32 2)
  unreachable
other:
  call void @fail(i32 0, ptr @work, i32 30, i32 3)
  unreachable
done:
  ret void
}

declare void @fail(i32, ptr, i32, i32) noreturn
declare void @effect()
declare i32 @work(i32, i32)
