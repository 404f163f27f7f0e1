; PASSES: instcombine
target datalayout = "e-i64:64"

@abc = private constant [4 x i8] c"abc\00"
@abd = private constant [6 x i8] c"abd\00x\00"
@high = private constant [2 x i8] c"\FF\00"
@empty = private constant [1 x i8] zeroinitializer
@unended = private constant [3 x i8] c"abc"
@variable = global [4 x i8] c"abc\00"

declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare i32 @abs(i32)
declare i32 @isdigit(i32)
declare void @abort()

define void @check(i1 %holds) {
  br i1 %holds, label %good, label %bad
bad:
  call void @abort()
  unreachable
good:
  ret void
}

define i64 @lengths(i1 %c) {
  %two = call i64 @strlen(ptr getelementptr (i8, ptr @abd, i64 1))
  %s = select i1 %c, ptr @abc, ptr @empty
  %chosen = call i64 @strlen(ptr %s)
  %r = add i64 %two, %chosen
  ret i64 %r
}

define i1 @is_empty(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i64 @kept() {
  %changes = call i64 @strlen(ptr @variable)
  %runs_on = call i64 @strlen(ptr @unended)
  %own = call i64 @strlen(ptr @abc) nobuiltin
  %past = call i32 @memcmp(ptr @abc, ptr @abd, i64 5)
  %a = add i64 %changes, %runs_on
  %r = add i64 %a, %own
  ret i64 %r
}

define i32 @one_byte(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}

define i32 @against_empty(ptr %p) {
  %r = call i32 @strcmp(ptr @empty, ptr %p)
  ret i32 %r
}

define i32 @integers(i32 %x) {
  %magnitude = call i32 @abs(i32 %x)
  %r = call i32 @isdigit(i32 %magnitude)
  ret i32 %r
}

define ptr @fill(ptr %p, i32 %byte, i64 %n) {
  %q = call ptr @memset(ptr %p, i32 %byte, i64 %n)
  %r = call ptr @memcpy(ptr %q, ptr @abd, i64 3)
  ret ptr %r
}

define i32 @main() {
  %five = call i64 @lengths(i1 true)
  %c1 = icmp eq i64 %five, 5
  call void @check(i1 %c1)
  %less = call i32 @strcmp(ptr @abc, ptr @abd)
  %c2 = icmp slt i32 %less, 0
  call void @check(i1 %c2)
  %same = call i32 @strncmp(ptr @abc, ptr @abd, i64 2)
  %c3 = icmp eq i32 %same, 0
  call void @check(i1 %c3)
  %unsigned = call i32 @one_byte(ptr @high, ptr @abc)
  %c4 = icmp sgt i32 %unsigned, 0
  call void @check(i1 %c4)
  %shorter = call i32 @against_empty(ptr @high)
  %c5 = icmp slt i32 %shorter, 0
  call void @check(i1 %c5)
  %buffer = alloca [8 x i8]
  %filled = call ptr @fill(ptr %buffer, i32 1, i64 8)
  %copy = call ptr @strcpy(ptr %filled, ptr @abc)
  %three = call i64 @strlen(ptr %copy)
  %c6 = icmp eq i64 %three, 3
  call void @check(i1 %c6)
  ret i32 0
}
