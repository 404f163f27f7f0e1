; The condition is a constant on two of three edges. Those go straight to where they lead.

declare void @use(i32)

define i32 @f(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %other [
    i32 0, label %none
    i32 1, label %some
  ]
none:
  call void @use(i32 0)
  br label %test
some:
  call void @use(i32 1)
  br label %test
other:
  %unknown = icmp sgt i32 %x, 0
  br label %test
test:
  %found = phi i1 [ false, %none ], [ true, %some ], [ %unknown, %other ]
  %count = phi i32 [ 0, %none ], [ 1, %some ], [ %x, %other ]
  br i1 %found, label %yes, label %done
yes:
  call void @use(i32 2)
  br label %done
done:
  %r = phi i32 [ %count, %test ], [ 9, %yes ]
  ret i32 %r
}
