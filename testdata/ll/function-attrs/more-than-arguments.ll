; PASSES: function-attrs,gvn
; Each callee seems to write only through its argument. One passes a loaded pointer to itself,
; one chooses between its argument and a global, one swaps its arguments when it recurses.
; EXPECT module /^attributes .*memory\((none|read\b|\w+:).*"subject"/ == 0
; EXPECT module /^define .*@rotate\(.*(readonly|readnone)/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@tail = global { ptr, i32 } { ptr null, i32 5 }
@spare = global i32 5

define void @clear_list(ptr %node) noinline "subject" {
entry:
  %value = getelementptr inbounds i8, ptr %node, i64 8
  store i32 0, ptr %value, align 8
  %next = load ptr, ptr %node, align 8
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %more
more:
  call void @clear_list(ptr %next)
  br label %done
done:
  ret void
}

define void @either(ptr %p, i1 %c) noinline "subject" {
  %to = select i1 %c, ptr %p, ptr @spare
  store i32 0, ptr %to, align 4
  ret void
}

define void @rotate(ptr %p, ptr %q, i1 %again) noinline {
entry:
  store i32 0, ptr %p, align 4
  br i1 %again, label %more, label %done
more:
  call void @rotate(ptr %q, ptr %p, i1 false)
  br label %done
done:
  ret void
}

define i32 @f() noinline {
  %head = alloca { ptr, i32 }, align 8
  %other = alloca i32, align 4
  store ptr @tail, ptr %head, align 8
  store i32 1, ptr getelementptr (i8, ptr @tail, i64 8), align 8
  call void @clear_list(ptr %head)
  %a = load i32, ptr getelementptr (i8, ptr @tail, i64 8), align 8
  store i32 2, ptr @spare, align 4
  call void @either(ptr %head, i1 false)
  %b = load i32, ptr @spare, align 4
  store i32 4, ptr %other, align 4
  call void @rotate(ptr %head, ptr %other, i1 true)
  %c = load i32, ptr %other, align 4
  %ab = or i32 %a, %b
  %r = or i32 %ab, %c
  ret i32 %r
}

define i32 @main() {
entry:
  %got1 = call i32 @f()
  %bad1 = icmp ne i32 %got1, 0
  %status = zext i1 %bad1 to i32
  ret i32 %status
}
