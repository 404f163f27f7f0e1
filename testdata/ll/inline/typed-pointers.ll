; PASSES: inline
; LLVM: 14
; The call goes through a cast of the callee, and the copy of a byval argument needs casts too.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%pair = type { i32, i32 }

define internal i32* @first(%pair* byval(%pair) align 4 %copy, i32* %out) {
  %at = getelementptr %pair, %pair* %copy, i32 0, i32 0
  %v = load i32, i32* %at
  store i32 %v, i32* %out
  ret i32* %out
}

define i8* @f(%pair* %p, i8* %out) {
  %r = call i8* bitcast (i32* (%pair*, i32*)* @first to i8* (%pair*, i8*)*)(%pair* byval(%pair) align 4 %p, i8* %out)
  ret i8* %r
}
