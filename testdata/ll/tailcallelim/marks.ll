; PASSES: tailcallelim
; A call before a ret is marked unless it may reach the frame.

define i32 @plain(i32 %x) {
  %r = call i32 @work(i32 %x)
  ret i32 %r
}

define void @gets_slot() {
  %slot = alloca [2 x i32]
  %second = getelementptr i32, ptr %slot, i64 1
  call void @peek(ptr %second)
  ret void
}

define i32 @only_one_way_escapes(i1 %c) {
entry:
  %slot = alloca i32
  call void @peek(ptr %slot)
  br i1 %c, label %escapes, label %clean
escapes:
  call void @keep(ptr %slot)
  br label %after
after:
  %a = call i32 @work(i32 1)
  br label %done
clean:
  %b = call i32 @work(i32 2)
  br label %done
done:
  %r = phi i32 [ %a, %after ], [ %b, %clean ]
  ret i32 %r
}

define void @by_value(ptr byval(i64) %copy) {
  call void @keep(ptr %copy)
  ret void
}

define i32 @turned_off(i32 %x) "disable-tail-calls"="true" {
  %r = call i32 @work(i32 %x)
  ret i32 %r
}

declare i32 @work(i32)
declare void @peek(ptr nocapture)
declare void @keep(ptr)
