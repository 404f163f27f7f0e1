; PASSES: inline,gvn,globaldce
; @pick is too large as it stands, and small once its selector is known. @rare is small, but is called on the way to a trap.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @note(i32)
declare void @abort()

define i32 @pick(i32 %which, i32 %x) {
entry:
  %short = icmp eq i32 %which, 0
  br i1 %short, label %quick, label %long
quick:
  %q = add i32 %x, 1
  ret i32 %q
long:
  call void @note(i32 1)
  call void @note(i32 2)
  call void @note(i32 3)
  call void @note(i32 4)
  call void @note(i32 5)
  call void @note(i32 6)
  call void @note(i32 7)
  call void @note(i32 8)
  call void @note(i32 9)
  call void @note(i32 10)
  call void @note(i32 11)
  call void @note(i32 12)
  ret i32 %x
}

define internal void @rare(i32 %x) {
  call void @note(i32 %x)
  call void @note(i32 %x)
  ret void
}

define i32 @f(i32 %which, i32 %x, i1 %bad) {
entry:
  %a = call i32 @pick(i32 0, i32 %x)
  %b = call i32 @pick(i32 %which, i32 %a)
  br i1 %bad, label %fail, label %done
fail:
  call void @rare(i32 %b)
  call void @abort()
  unreachable
done:
  call void @rare(i32 %a)
  ret i32 %b
}
