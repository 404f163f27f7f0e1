; PASSES: simplifycfg<switch-to-lookup>
; Switches that only choose constants. @main compares each with what it chose before.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@a = global i32 11
@b = global i32 22

define i32 @linear(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 -1, label %m
    i32 0, label %z
    i32 1, label %p
  ]
m:
  ret i32 20
z:
  ret i32 17
p:
  ret i32 14
other:
  ret i32 %x
}

define i64 @holes(i8 %x) {
entry:
  switch i8 %x, label %other [
    i8 2, label %two
    i8 3, label %three
    i8 7, label %seven
  ]
two:
  ret i64 300
three:
  ret i64 5
seven:
  ret i64 9
other:
  ret i64 1
}

define i1 @member(i32 %x) {
entry:
  switch i32 %x, label %no [
    i32 2, label %yes
    i32 3, label %yes
    i32 5, label %yes
    i32 7, label %yes
  ]
yes:
  ret i1 true
no:
  ret i1 false
}

define ptr @addresses(i2 %x) {
entry:
  switch i2 %x, label %never [
    i2 0, label %first
    i2 1, label %second
    i2 -2, label %none
  ]
first:
  ret ptr @a
second:
  ret ptr @b
none:
  ret ptr null
never:
  unreachable
}

define i32 @dispatch(i32 %x) {
entry:
  %op = and i32 %x, 15
  switch i32 %op, label %done [
    i32 0, label %even
    i32 1, label %odd
    i32 2, label %even
    i32 3, label %odd
    i32 4, label %even
    i32 5, label %odd
    i32 6, label %even
    i32 9, label %odd
    i32 10, label %even
  ]
even:
  %e = call i32 @linear(i32 %x)
  br label %done
odd:
  %o = load i32, ptr @a
  br label %done
done:
  %r = phi i32 [ -1, %entry ], [ %e, %even ], [ %o, %odd ]
  ret i32 %r
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ -3, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %l = call i32 @linear(i32 %i)
  %byte = trunc i32 %i to i8
  %h64 = call i64 @holes(i8 %byte)
  %h = trunc i64 %h64 to i32
  %m1 = call i1 @member(i32 %i)
  %m = zext i1 %m1 to i32
  %lh = add i32 %l, %h
  %all = add i32 %lh, %m
  %weighted = mul i32 %all, %i
  %new = add i32 %sum, %weighted
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  %p = call ptr @addresses(i2 1)
  %v = load i32, ptr %p
  %total = add i32 %new, %v
  %wrong = icmp ne i32 %total, 1035
  %status = zext i1 %wrong to i32
  ret i32 %status
}
