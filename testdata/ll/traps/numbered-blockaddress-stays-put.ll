; LLVM refuses the address of a numbered block after its function, so the load in @later must stay.

@table = constant [1 x ptr] [ptr blockaddress(@f, %2)]

define void @f(ptr %0) {
  indirectbr ptr %0, [label %2]

2:
  ret void
}

define ptr @later() {
  %target = load ptr, ptr @table
  ret ptr %target
}
