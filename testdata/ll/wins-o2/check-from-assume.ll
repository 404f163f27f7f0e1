; PASSES: default<O2>
; Assumptions bound an index by a length and that length by a capacity.
; The check against the capacity cannot fail, and neither can the increment.
; EXPECT @element /@panic/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [8 x i32] zeroinitializer, align 16
@first_bad = internal global i32 0, align 4
@seed = internal global i32 1, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define i64 @element(ptr noundef %a, i64 noundef %i, i64 noundef %length, i64 noundef %capacity) noinline nounwind {
entry:
  %cmp = icmp ule i64 %length, %capacity
  call void @llvm.assume(i1 %cmp)
  %cmp1 = icmp ult i64 %i, %length
  call void @llvm.assume(i1 %cmp1)
  %cmp2 = icmp uge i64 %i, %capacity
  br i1 %cmp2, label %if.then, label %if.end

if.then:
  call void @panic() cold noreturn
  unreachable

if.end:
  %0 = zext i64 %i to i65
  %1 = call { i65, i1 } @llvm.sadd.with.overflow.i65(i65 %0, i65 1)
  %2 = extractvalue { i65, i1 } %1, 1
  %3 = extractvalue { i65, i1 } %1, 0
  %4 = trunc i65 %3 to i64
  %5 = zext i64 %4 to i65
  %6 = icmp ne i65 %3, %5
  %7 = or i1 %2, %6
  br i1 %7, label %if.then3, label %if.end4

if.then3:
  call void @panic() cold noreturn
  unreachable

if.end4:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i
  %8 = load i32, ptr %arrayidx, align 4
  %conv = zext i32 %8 to i64
  %add = add i64 %conv, %4
  ret i64 %add
}

declare void @llvm.assume(i1 noundef)

define internal void @panic() cold noinline noreturn nounwind optsize {
entry:
  call void @exit(i32 noundef 99) noreturn
  unreachable
}

declare { i65, i1 } @llvm.sadd.with.overflow.i65(i65, i65)

define i32 @main() nounwind {
entry:
  call void @fill(ptr noundef @a, i64 noundef 32)
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i64 %i.0, 6
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %call = call i64 @element(ptr noundef @a, i64 noundef %i.0, i64 noundef 6, i64 noundef 8)
  call void @mix(i64 noundef %call)
  %inc = add nsw i64 %i.0, 1
  br label %for.cond

for.end:
  call void @expect(i64 noundef 3134625762278240022)
  %0 = load i32, ptr @first_bad, align 4
  ret i32 %0
}

define internal void @fill(ptr noundef %p, i64 noundef %n) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %call = call i32 @draw()
  %shr = lshr i32 %call, 8
  %conv = trunc i32 %shr to i8
  %arrayidx = getelementptr inbounds i8, ptr %p, i64 %i.0
  store i8 %conv, ptr %arrayidx, align 1
  %inc = add nsw i64 %i.0, 1
  br label %for.cond

for.end:
  ret void
}

define internal void @mix(i64 noundef %v) noinline nounwind {
entry:
  %0 = load i64, ptr @digest, align 8
  %add = add i64 %0, %v
  %add1 = add i64 %add, 1
  %mul = mul i64 %add1, -7046029254386353131
  %shr = lshr i64 %mul, 29
  %xor = xor i64 %mul, %shr
  store i64 %xor, ptr @digest, align 8
  ret void
}

define internal void @expect(i64 noundef %want) noinline nounwind {
entry:
  %0 = load i32, ptr @step, align 4
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr @step, align 4
  %1 = load i64, ptr @digest, align 8
  %cmp = icmp ne i64 %1, %want
  br i1 %cmp, label %land.lhs.true, label %if.end

land.lhs.true:
  %2 = load i32, ptr @first_bad, align 4
  %tobool = icmp ne i32 %2, 0
  br i1 %tobool, label %if.end, label %if.then

if.then:
  %3 = load i32, ptr @step, align 4
  store i32 %3, ptr @first_bad, align 4
  br label %if.end

if.end:
  store i64 0, ptr @digest, align 8
  ret void
}

declare void @exit(i32 noundef) noreturn

define internal i32 @draw() noinline nounwind {
entry:
  %0 = load i32, ptr @seed, align 4
  %mul = mul i32 %0, 1664525
  %add = add i32 %mul, 1013904223
  store i32 %add, ptr @seed, align 4
  %1 = load i32, ptr @seed, align 4
  %shr = lshr i32 %1, 16
  ret i32 %shr
}
