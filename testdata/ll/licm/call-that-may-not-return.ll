; A call that only reads may be made early, unless it would then show that it does not return.
; PASSES: globalopt,licm
; EXPECT @first:entry /@search/ == 1
; EXPECT @after_a_store:entry /@search/ == 0
; EXPECT @with_errno:entry /load/ == 1
@count = internal global i32 0
@errno = global i32 0
declare i32 @search(ptr) memory(argmem: read)
declare void @fails() nounwind willreturn memory(errnomem: write)

define i32 @first(ptr noalias %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = call i32 @search(ptr %p)
  store i32 %i, ptr @count
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i32 @after_a_store(ptr noalias %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @count
  %step = call i32 @search(ptr %p)
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define i32 @with_errno(ptr noalias %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @fails()
  %a = load i32, ptr @count
  %b = load i32, ptr @errno
  %step = add i32 %a, %b
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define void @set_count(i32 %n) {
  store i32 %n, ptr @count
  ret void
}
