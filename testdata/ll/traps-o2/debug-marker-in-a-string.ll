; A string that looks like the start of a debug record does not make the next global one of its operands.
; PASSES: default<O2>
; EXPECT module /^@[xy] = / == 2

@x = internal global i32 0
@y = internal global i32 0
@s = constant { [5 x i8], ptr } { [5 x i8] c"#dbg_", ptr @x }
@t = constant { [10 x i8], ptr } { [10 x i8] c"@llvm.dbg.", ptr @y }

define ptr @table() {
  ret ptr @s
}
