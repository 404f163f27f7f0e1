; PASSES: jump-threading

declare void @yes(i1)
declare void @no(i1)
declare void @other()

; On the way from %left the compare is false or poison. @no must never be given true.
define void @false_unless_poison(i32 %x) {
entry:
  %small = icmp samesign ult i32 %x, 10
  %frozen = freeze i1 %small
  %large = icmp ugt i32 %x, 100
  br i1 %large, label %left, label %join
left:
  call void @other()
  br label %join
join:
  br i1 %frozen, label %then, label %else
then:
  call void @yes(i1 %frozen)
  ret void
else:
  call void @no(i1 %frozen)
  ret void
}

define void @constant(i1 %c, i32 %y) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @other()
  br label %join
join:
  %z = phi i32 [ 3, %left ], [ %y, %entry ]
  %same = icmp eq i32 %z, 3
  %frozen = freeze i1 %same
  br i1 %frozen, label %then, label %else
then:
  call void @yes(i1 %frozen)
  ret void
else:
  call void @no(i1 %frozen)
  ret void
}
