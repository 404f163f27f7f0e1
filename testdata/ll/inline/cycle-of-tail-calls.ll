; PASSES: inline,inline<late>
; Inlined, the tail call of @down would be followed by the end of its slot's lifetime, and llc would no longer make it a jump.
; A call that is not the last thing in its function has a frame anyway.
; EXPECT @up /tail call tailcc i64 @down/ == 1
; EXPECT @count /@down/ == 0

define tailcc i64 @up(i64 %n) noinline {
entry:
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
more:
  %r = tail call tailcc i64 @down(i64 %n)
  br label %end
end:
  %result = phi i64 [ 0, %entry ], [ %r, %more ]
  ret i64 %result
}

define tailcc i64 @down(i64 %n) {
entry:
  %slot = alloca i64
  store volatile i64 %n, ptr %slot
  %done = icmp eq i64 %n, 1
  br i1 %done, label %end, label %more
more:
  %fewer = sub i64 %n, 1
  %r = tail call tailcc i64 @up(i64 %fewer)
  ret i64 %r
end:
  ret i64 1
}

define i64 @count(i64 %n) {
  %r = call tailcc i64 @down(i64 %n)
  %more = add i64 %r, 1
  ret i64 %more
}
