; The runtime of kernels. It maps seven stretches of 8,192 bytes, of which the odd ones are arenas and the even ones guards.

; The offsets of three arrays in the mapping, and the other arguments.
%trial = type { i64, i64, i64, i64, i64, i64, i64, i64 }
; The seed, the function, its trials, and what each arena holds: 0 for any bits, 1 for floats, 2 for doubles.
%kernel = type { i64, ptr, ptr, [3 x i64] }

; Two arenas' worth of each kind of contents. Each trial copies from another place.
@bits = global [2048 x i64] zeroinitializer
@floats = global [4096 x float] zeroinitializer
@doubles = global [2048 x double] zeroinitializer
@contents = constant [3 x ptr] [ptr @bits, ptr @floats, ptr @doubles]
@line = constant [13 x i8] c"%lu %016llx\0A\00"

declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @mprotect(ptr, i64, i32)
declare ptr @memcpy(ptr, ptr, i64)
declare i32 @printf(ptr, ...)

define i64 @mix(i64 %hash, i64 %word) noinline optnone {
  %both = xor i64 %hash, %word
  %product = mul i64 %both, -7046029254386353131
  %high = lshr i64 %product, 29
  %mixed = xor i64 %product, %high
  ret i64 %mixed
}

; One word in four has only bytes at the edges of their range. The floats are inexact, so that the order of a sum shows.
define void @invent() noinline optnone {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi i64 [ 1, %entry ], [ %random, %loop ]
  %random = call i64 @mix(i64 %before, i64 %i)
  %signs = and i64 %random, u0x8080808080808080
  %ones = and i64 %random, u0x0101010101010101
  %rests = mul i64 %ones, 127
  %edges = or i64 %signs, %rests
  %choice = and i64 %random, 6
  %isEdge = icmp eq i64 %choice, 0
  %word = select i1 %isEdge, i64 %edges, i64 %random
  %small = trunc i64 %word to i16
  %whole = sitofp i16 %small to double
  %double = fdiv double %whole, 700.0
  %float = fptrunc double %double to float
  %half = lshr i64 %i, 1
  %toBits = getelementptr i64, ptr @bits, i64 %half
  %toFloat = getelementptr float, ptr @floats, i64 %i
  %toDouble = getelementptr double, ptr @doubles, i64 %half
  store i64 %word, ptr %toBits
  store float %float, ptr %toFloat
  store double %double, ptr %toDouble
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4096
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptr @arena(ptr %map, i64 %index) noinline optnone {
  %arena = getelementptr [2 x [8192 x i8]], ptr %map, i64 %index, i64 1
  ret ptr %arena
}

; Returns a word with the NaNs in it replaced.
define i64 @settle(i64 %word, i64 %kind) noinline optnone {
entry:
  switch i64 %kind, label %bits [ i64 1, label %floats  i64 2, label %double ]
bits:
  ret i64 %word
floats:
  %pair = bitcast i64 %word to <2 x float>
  %areNaN = fcmp uno <2 x float> %pair, %pair
  %numbers = select <2 x i1> %areNaN, <2 x float> <float 7.0, float 7.0>, <2 x float> %pair
  %both = bitcast <2 x float> %numbers to i64
  ret i64 %both
double:
  %value = bitcast i64 %word to double
  %isNaN = fcmp uno double %value, %value
  %one = select i1 %isNaN, i64 7, i64 %word
  ret i64 %one
}

; Adds to a hash each word of an arena that is no longer as it was filled, with its place.
define i64 @changes(i64 %start, ptr %arena, ptr %original, i64 %kind) noinline optnone {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %latch ]
  %hash = phi i64 [ %start, %entry ], [ %after, %latch ]
  %here = getelementptr i8, ptr %arena, i64 %at
  %there = getelementptr i8, ptr %original, i64 %at
  %word = load i64, ptr %here
  %old = load i64, ptr %there
  %isSame = icmp eq i64 %word, %old
  br i1 %isSame, label %latch, label %changed
changed:
  %settled = call i64 @settle(i64 %word, i64 %kind)
  %placed = call i64 @mix(i64 %hash, i64 %at)
  %mixed = call i64 @mix(i64 %placed, i64 %settled)
  br label %latch
latch:
  %after = phi i64 [ %hash, %loop ], [ %mixed, %changed ]
  %next = add i64 %at, 8
  %more = icmp ult i64 %next, 8192
  br i1 %more, label %loop, label %done
done:
  ret i64 %after
}

define i64 @kind(ptr %kernel, i64 %index) noinline optnone {
  %address = getelementptr %kernel, ptr %kernel, i64 0, i32 3, i64 %index
  %kind = load i64, ptr %address
  ret i64 %kind
}

; Returns what an arena is filled with in a trial.
define ptr @original(i64 %kind, i64 %index, i64 %trial) noinline optnone {
  %row = getelementptr ptr, ptr @contents, i64 %kind
  %contents = load ptr, ptr %row
  %spread = call i64 @mix(i64 77, i64 %trial)
  %random = call i64 @mix(i64 %spread, i64 %index)
  %offset = and i64 %random, 8184
  %original = getelementptr i8, ptr %contents, i64 %offset
  ret ptr %original
}

define i64 @try(ptr %map, ptr %kernel, i64 %trial) noinline optnone {
entry:
  br label %fill
fill:
  %i = phi i64 [ 0, %entry ], [ %i.next, %fill ]
  %i.kind = call i64 @kind(ptr %kernel, i64 %i)
  %i.arena = call ptr @arena(ptr %map, i64 %i)
  %i.original = call ptr @original(i64 %i.kind, i64 %i, i64 %trial)
  call ptr @memcpy(ptr %i.arena, ptr %i.original, i64 8192)
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, 3
  br i1 %i.more, label %fill, label %call
call:
  %row = load %kernel, ptr %kernel
  %function = extractvalue %kernel %row, 1
  %trials = extractvalue %kernel %row, 2
  %address = getelementptr %trial, ptr %trials, i64 %trial
  %arguments = load %trial, ptr %address
  %offset0 = extractvalue %trial %arguments, 0
  %offset1 = extractvalue %trial %arguments, 1
  %offset2 = extractvalue %trial %arguments, 2
  %n = extractvalue %trial %arguments, 3
  %m = extractvalue %trial %arguments, 4
  %pitch = extractvalue %trial %arguments, 5
  %limit = extractvalue %trial %arguments, 6
  %x = extractvalue %trial %arguments, 7
  %a0 = getelementptr i8, ptr %map, i64 %offset0
  %a1 = getelementptr i8, ptr %map, i64 %offset1
  %a2 = getelementptr i8, ptr %map, i64 %offset2
  %result = call i64 %function(ptr %a0, ptr %a1, ptr %a2, i64 %n, i64 %m, i64 %pitch, i64 %limit, i64 %x)
  br label %sum
sum:
  %j = phi i64 [ 0, %call ], [ %j.next, %sum ]
  %before = phi i64 [ %result, %call ], [ %hash, %sum ]
  %j.kind = call i64 @kind(ptr %kernel, i64 %j)
  %j.arena = call ptr @arena(ptr %map, i64 %j)
  %j.original = call ptr @original(i64 %j.kind, i64 %j, i64 %trial)
  %hash = call i64 @changes(i64 %before, ptr %j.arena, ptr %j.original, i64 %j.kind)
  %j.next = add i64 %j, 1
  %j.more = icmp ult i64 %j.next, 3
  br i1 %j.more, label %sum, label %done
done:
  ret i64 %hash
}

define void @run(ptr %map, ptr %kernel) noinline optnone {
entry:
  %trials = load i64, ptr @trials
  br label %loop
loop:
  %trial = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi i64 [ 1, %entry ], [ %hash, %loop ]
  %result = call i64 @try(ptr %map, ptr %kernel, i64 %trial)
  %hash = call i64 @mix(i64 %before, i64 %result)
  %next = add i64 %trial, 1
  %more = icmp ult i64 %next, %trials
  br i1 %more, label %loop, label %done
done:
  %seed = load i64, ptr %kernel
  call i32 (ptr, ...) @printf(ptr @line, i64 %seed, i64 %hash)
  ret void
}

define i32 @main() noinline optnone {
entry:
  call void @invent()
  %count = load i64, ptr @count
  %map = call ptr @mmap(ptr null, i64 57344, i32 0, i32 34, i32 -1, i64 0) ; no access; private and anonymous
  br label %open
open:
  %i = phi i64 [ 0, %entry ], [ %i.next, %open ]
  %arena = call ptr @arena(ptr %map, i64 %i)
  call i32 @mprotect(ptr %arena, i64 8192, i32 3) ; read and write
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, 3
  br i1 %i.more, label %open, label %loop
loop:
  %k = phi i64 [ 0, %open ], [ %k.next, %loop ]
  %kernel = getelementptr %kernel, ptr @kernels, i64 %k
  call void @run(ptr %map, ptr %kernel)
  %k.next = add i64 %k, 1
  %k.more = icmp ult i64 %k.next, %count
  br i1 %k.more, label %loop, label %done
done:
  ret i32 0
}
