; PASSES: internalize,globalopt,globaldce
; The C library writes @optarg, the real @next writes @calls, and the loader @patched. COFF needs the key of the comdat of @entry.
; EXPECT module /^@optarg = global/ == 1
; EXPECT module /^@calls = linkonce_odr global/ == 1
; EXPECT module /^@patched = internal externally_initialized global/ == 1
; EXPECT module /^@key = internal .*comdat/ == 1
; EXPECT @WinMain /= load / == 3

target triple = "x86_64-pc-windows-msvc"

$key = comdat any

@optarg = global ptr null
@calls = linkonce_odr global i32 0
@patched = externally_initialized global i32 0
@key = linkonce_odr global i32 0, comdat
@entry = internal constant ptr @construct, section ".CRT$XCU", comdat($key)
@llvm.used = appending global [1 x ptr] [ptr @entry], section "llvm.metadata"

declare void @use(ptr, i32, i32)

define internal void @construct() {
  ret void
}

define available_externally void @next() {
  store i32 1, ptr @calls
  ret void
}

define i32 @WinMain() {
  call void @next()
  %argument = load ptr, ptr @optarg
  %count = load i32, ptr @calls
  %value = load i32, ptr @patched
  call void @use(ptr %argument, i32 %count, i32 %value)
  ret i32 0
}
