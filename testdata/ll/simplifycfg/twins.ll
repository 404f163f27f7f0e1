; PASSES: simplifycfg<sink-common-insts>
; Blocks that do the same become one, with only the promises that both make.

define void @failures(i32 %x, i32 %y) {
entry:
  %bad_x = icmp slt i32 %x, 0
  br i1 %bad_x, label %first, label %on
first:
  %a = add nsw i32 %x, %y
  call void @fail(i32 %a)
  unreachable
on:
  call void @effect()
  %bad_y = icmp slt i32 %y, 0
  br i1 %bad_y, label %second, label %further
second:
  %b = add i32 %x, %y
  call void @fail(i32 %b)
  unreachable
further:
  call void @effect()
  %same = icmp eq i32 %x, %y
  br i1 %same, label %third, label %done
third:
  %c = add i32 %x, %y
  call void @fail(i32 %x)
  unreachable
done:
  ret void
}

define void @pads() personality ptr @personality {
entry:
  invoke void @effect() to label %second unwind label %a
second:
  invoke void @effect() to label %third unwind label %b
third:
  invoke void @effect() to label %done unwind label %c
done:
  ret void
a:
  %pad_a = landingpad { ptr, i32 } cleanup
  br label %clean
b:
  %pad_b = landingpad { ptr, i32 } cleanup catch ptr null
  br label %clean
c:
  %pad_c = landingpad { ptr, i32 } cleanup
  br label %clean
clean:
  %pad = phi { ptr, i32 } [ %pad_a, %a ], [ %pad_b, %b ], [ %pad_c, %c ]
  call void @effect()
  resume { ptr, i32 } %pad
}

declare void @effect()
declare void @fail(i32) noreturn
declare i32 @personality(...)
