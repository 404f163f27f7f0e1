; The runtime of generated programs: the functions that they call, and a main that runs
; each on many inputs and prints its seed and checksum.
;
; Programs see only the first line of each function that is not internal. Its attributes
; are true from their side, where this module's own globals cannot be reached. They are
; not true here, so this module is never optimized.

@g = external global [64 x i8]
@h = external global [64 x i8]
@u = external global [64 x i8]
@slots = external global [4 x ptr]
@lent = external global ptr
@first = external constant i64
@count = external constant i64
@programs = external constant [0 x ptr]
@_ZTIi = external constant ptr

@sum = internal global i64 0
@dice = internal global i64 0
@unshared = internal global [64 x i8] zeroinitializer, align 16
@spare = internal global [64 x i8] zeroinitializer, align 16
@landing = internal global [512 x i8] zeroinitializer, align 16
@line = internal constant [14 x i8] c"%llu %016llx\0A\00"

declare i32 @dprintf(i32, ptr, ...)
declare i32 @alarm(i32)
declare ptr @signal(i32, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define void @emit(i64 %v) nounwind willreturn memory(inaccessiblemem: readwrite) {
  %old = load i64, ptr @sum
  %both = add i64 %old, %v
  %new = call i64 @scramble(i64 %both)
  store i64 %new, ptr @sum
  ret void
}

define i32 @mix(i32 %v) nounwind willreturn speculatable memory(none) {
  %high = lshr i32 %v, 3
  %low = mul i32 %v, 5
  %r = xor i32 %high, %low
  ret i32 %r
}

; It touches no memory, yet traps on zero.
define i32 @quotient(i32 %a, i32 %b) nounwind willreturn memory(none) {
  %r = udiv i32 %a, %b
  ret i32 %r
}

define ptr @same(ptr returned %p) nounwind willreturn memory(none) {
  ret ptr %p
}

define ptr @launder(ptr %p) nounwind willreturn memory(none) {
  ret ptr %p
}

define i32 @peek(ptr captures(none) %p) nounwind willreturn memory(argmem: read) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define void @poke(ptr captures(none) %p, i32 %v) nounwind willreturn memory(argmem: write) {
  store i32 %v, ptr %p, align 1
  ret void
}

define void @move(ptr writeonly captures(none) %to, ptr readonly captures(none) %from) nounwind willreturn memory(argmem: readwrite) {
  %v = load i32, ptr %from, align 1
  store i32 %v, ptr %to, align 1
  ret void
}

; It writes only its own copy.
define i32 @spoil(ptr byval(i32) align 4 %p) nounwind willreturn memory(argmem: readwrite) {
  %v = load i32, ptr %p
  store i32 -1, ptr %p
  ret i32 %v
}

define void @keep(ptr %p) nounwind willreturn memory(write, argmem: none) {
  store ptr %p, ptr @slots
  ret void
}

define void @keep_in(ptr captures(none) %holder, ptr %p) nounwind willreturn memory(argmem: write) {
  store ptr %p, ptr %holder
  ret void
}

; It reads through the first two slots.
define i32 @survey() nounwind willreturn memory(read) {
  %p = load ptr, ptr @slots
  %q = load ptr, ptr getelementptr (ptr, ptr @slots, i64 1)
  %a = load i64, ptr %p, align 4
  %b = load i64, ptr %q, align 4
  %a3 = mul i64 %a, 3
  %both = add i64 %a3, %b
  %mixed = call i64 @scramble(i64 %both)
  %r = trunc i64 %mixed to i32
  ret i32 %r
}

; It writes through the first two slots, and to a global.
define void @stir(i32 %v) {
  %p = load ptr, ptr @slots
  %q = load ptr, ptr getelementptr (ptr, ptr @slots, i64 1)
  %wide = zext i32 %v to i64
  %noise = call i64 @scramble(i64 %wide)
  %old = load i64, ptr %p, align 4
  %new = add i64 %old, %noise
  store i64 %new, ptr %p, align 4
  store i32 %v, ptr %q
  store i32 %v, ptr getelementptr (i8, ptr @u, i64 4)
  ret void
}

define i32 @stir_or_throw(i32 %v) {
  call void @stir(i32 %v)
  %low = and i32 %v, 3
  %fails = icmp eq i32 %low, 1
  call void @throw_if(i1 %fails)
  %r = call i32 @survey()
  ret i32 %r
}

define void @throw_if(i1 %fails) willreturn memory(inaccessiblemem: readwrite) {
  br i1 %fails, label %throw, label %done
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
done:
  ret void
}

; To a program this is exit. Its handlers see the globals, but not what a noalias parameter points to.
define void @exit_now() noreturn nounwind memory(read, inaccessiblemem: readwrite) {
  call void @digest(ptr @g)
  call void @digest(ptr @h)
  call void @digest(ptr @u)
  call void @_longjmp(ptr @landing, i32 1)
  unreachable
}

define void @exit_if(i1 %leaves) nounwind memory(read, inaccessiblemem: readwrite) {
  br i1 %leaves, label %leave, label %done
leave:
  call void @exit_now()
  unreachable
done:
  ret void
}

; It returns to the program's caller, which then sees all memory.
define void @longjmp_now() noreturn nounwind memory(read, inaccessiblemem: readwrite) {
  call void @_longjmp(ptr @landing, i32 2)
  unreachable
}

define void @longjmp_if(i1 %leaves) nounwind memory(read, inaccessiblemem: readwrite) {
  br i1 %leaves, label %leave, label %done
leave:
  call void @longjmp_now()
  unreachable
done:
  ret void
}

; To a program this only takes time. It is when the second thread runs, whose accesses are not the call's.
define void @yield(ptr captures(none) %turn) nounwind willreturn nosync memory(argmem: read, inaccessiblemem: readwrite) {
  %state = load atomic i32, ptr %turn acquire, align 4
  %is.lent = icmp ne i32 %state, 0
  br i1 %is.lent, label %work, label %done
work:
  %low = load ptr, ptr @lent
  %high = getelementptr i64, ptr %low, i64 1
  call void @digest_and_replace(ptr %low)
  call void @digest_and_replace(ptr %high)
  store atomic i32 0, ptr %turn release, align 4
  br label %done
done:
  ret void
}

define internal void @digest_and_replace(ptr %p) {
  %old = load i64, ptr %p, align 4
  call void @emit(i64 %old)
  %new = call i64 @scramble(i64 %old)
  store i64 %new, ptr %p, align 4
  ret void
}

define internal i64 @scramble(i64 %v) {
  %odd = add i64 %v, 1
  %product = mul i64 %odd, -7046029254386353131
  %high = lshr i64 %product, 29
  %r = xor i64 %product, %high
  ret i64 %r
}

define internal i64 @roll() {
  %old = load i64, ptr @dice
  %new = call i64 @scramble(i64 %old)
  store i64 %new, ptr @dice
  %r = call i64 @scramble(i64 %new)
  ret i64 %r
}

; Most numbers are near zero, so that tests for equality go both ways.
define internal i64 @number() {
  %bits = call i64 @roll()
  %how = call i64 @roll()
  %size = and i64 %how, 7
  %low = and i64 %bits, 7
  %tiny = and i64 %bits, 3
  %negative = xor i64 %tiny, -1
  %is.tiny = icmp ult i64 %size, 2
  %is.negative = icmp eq i64 %size, 2
  %is.large = icmp ugt i64 %size, 5
  %a = select i1 %is.tiny, i64 %tiny, i64 %low
  %b = select i1 %is.negative, i64 %negative, i64 %a
  %r = select i1 %is.large, i64 %bits, i64 %b
  ret i64 %r
}

; A pointer 0, 4, 8 or 16 bytes into one of two objects, most often the first at 0.
define internal ptr @somewhere(ptr %usual, ptr %other) {
  %bits = call i64 @roll()
  %which = and i64 %bits, 48
  %is.other = icmp eq i64 %which, 0
  %object = select i1 %is.other, ptr %other, ptr %usual
  %choice = and i64 %bits, 7
  %shift = mul i64 %choice, 8
  %offsets = lshr i64 u0x1008040400000000, %shift
  %offset = and i64 %offsets, 255
  %p = getelementptr i8, ptr %object, i64 %offset
  ret ptr %p
}

define internal void @fill(ptr %object) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %object, i64 %i
  %v = call i64 @number()
  store i64 %v, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal void @digest(ptr %object) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %object, i64 %i
  %v = load i64, ptr %at
  call void @emit(i64 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal void @each_object(ptr %visit) {
  call void %visit(ptr @g)
  call void %visit(ptr @h)
  call void %visit(ptr @u)
  call void %visit(ptr @unshared)
  call void %visit(ptr @spare)
  ret void
}

; Calls a program once, and sums up how it ended and what it left in memory.
define internal void @round(ptr %program) personality ptr @__gxx_personality_v0 {
entry:
  call void @each_object(ptr @fill)
  %x = call i64 @number()
  %y = call i64 @number()
  %z = call i64 @number()
  %a = call ptr @somewhere(ptr @g, ptr @h)
  %b = call ptr @somewhere(ptr @g, ptr @h)
  %c = call ptr @somewhere(ptr @h, ptr @g)
  %t = call ptr @somewhere(ptr @u, ptr @spare)
  store ptr %a, ptr @slots
  store ptr %c, ptr getelementptr (ptr, ptr @slots, i64 1)
  store ptr %b, ptr getelementptr (ptr, ptr @slots, i64 2)
  store ptr @g, ptr getelementptr (ptr, ptr @slots, i64 3)
  %jumped = call i32 @_setjmp(ptr @landing)
  switch i32 %jumped, label %ended [ i32 0, label %run
                                     i32 1, label %exited ]
run:
  %result = invoke i64 %program(i64 %x, i64 %y, i64 %z, ptr %a, ptr %b, ptr %t, ptr @unshared)
          to label %ended unwind label %threw
threw:
  %pad = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  br label %ended
ended:
  %outcome = phi i64 [ %result, %run ], [ 1234567, %threw ], [ 2345678, %entry ]
  call void @emit(i64 %outcome)
  call void @each_object(ptr @digest)
  ret void
exited:
  call void @emit(i64 7654321)
  ret void
}

define i32 @main() {
entry:
  ; A trap ends the process at once, without LLVM's slow stack trace.
  %on.illegal = call ptr @signal(i32 4, ptr null)
  %on.bus = call ptr @signal(i32 7, ptr null)
  %on.arithmetic = call ptr @signal(i32 8, ptr null)
  %on.segment = call ptr @signal(i32 11, ptr null)
  %first = load i64, ptr @first
  %count = load i64, ptr @count
  br label %start
start:
  %i = phi i64 [ 0, %entry ], [ %i.next, %print ]
  ; A program that spins is stopped.
  %left = call i32 @alarm(i32 5)
  %seed = add i64 %first, %i
  store i64 %seed, ptr @dice
  store i64 0, ptr @sum
  %entry.at = getelementptr ptr, ptr @programs, i64 %i
  %program = load ptr, ptr %entry.at
  br label %rounds
rounds:
  %n = phi i32 [ 0, %start ], [ %n.next, %rounds ]
  call void @round(ptr %program)
  %n.next = add i32 %n, 1
  %again = icmp ult i32 %n.next, 48
  br i1 %again, label %rounds, label %print
print:
  %sum = load i64, ptr @sum
  %written = call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @line, i64 %seed, i64 %sum)
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %count
  br i1 %more, label %start, label %done
done:
  ret i32 0
}
