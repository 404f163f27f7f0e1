; PASSES: jump-threading
; Each way of deciding a branch on an edge.

; The block's work is copied, and its value gets a phi.
define i32 @by_phi(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %some, label %test
some:
  %found = call i32 @effect(i32 %x)
  br label %test
test:
  %tag = phi i32 [ %found, %some ], [ 0, %entry ]
  %sum = add i32 %tag, %x
  store i32 %sum, ptr %p
  %none = icmp eq i32 %tag, 0
  br i1 %none, label %done, label %work
work:
  call i32 @effect(i32 1)
  br label %done
done:
  ret i32 %sum
}

define void @by_range(i32 %x) {
entry:
  %large = icmp sgt i32 %x, 100
  br i1 %large, label %first, label %test
first:
  call i32 @effect(i32 1)
  br label %test
test:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %second, label %done
second:
  call i32 @effect(i32 2)
  br label %done
done:
  ret void
}

; The constant comes through a block that has work of its own.
define void @two_blocks(i1 %c, i1 %d, i32 %x, ptr %p) {
entry:
  br i1 %c, label %inner, label %test
inner:
  br i1 %d, label %other, label %cleanup
other:
  %y = call i32 @effect(i32 0)
  br label %cleanup
cleanup:
  %first = phi i32 [ 3, %inner ], [ %y, %other ]
  store i32 0, ptr %p
  br label %test
test:
  %where = phi i32 [ %first, %cleanup ], [ %x, %entry ]
  switch i32 %where, label %done [ i32 3, label %work ]
work:
  call i32 @effect(i32 1)
  br label %done
done:
  ret void
}

; Threading the first edge would enter the loop in the middle.
define void @header_stays(i1 %c) {
entry:
  br label %head
head:
  %skip = phi i1 [ true, %entry ], [ %c, %latch ]
  br i1 %skip, label %latch, label %work
work:
  call i32 @effect(i32 1)
  br label %latch
latch:
  %n = call i32 @effect(i32 2)
  %more = icmp ne i32 %n, 0
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @convergent_stays(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %test
first:
  br label %test
test:
  %go = phi i1 [ true, %first ], [ %d, %entry ]
  call void @barrier()
  br i1 %go, label %work, label %done
work:
  call i32 @effect(i32 1)
  br label %done
done:
  ret void
}

declare i32 @effect(i32)
declare void @barrier() convergent
