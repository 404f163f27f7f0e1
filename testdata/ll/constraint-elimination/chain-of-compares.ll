; PASSES: constraint-elimination
; From i < j, j <= k and k <= length follows i < length.
; The last check cannot fail, in either signedness.
; EXPECT @unsigned_chain /@panic/ == 0
; EXPECT @signed_chain /@panic/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [8 x i32] zeroinitializer, align 16
@first_bad = internal global i32 0, align 4
@digest = internal global i64 0, align 8
@seed = internal global i32 1, align 4
@step = internal global i32 0, align 4

define i32 @unsigned_chain(ptr noundef %a, i64 noundef %i, i64 noundef %j, i64 noundef %k, i64 noundef %length) noinline nounwind {
entry:
  %cmp = icmp uge i64 %i, %j
  br i1 %cmp, label %return, label %if.end

if.end:
  call void @mix(i64 noundef 1)
  %cmp1 = icmp ugt i64 %j, %k
  br i1 %cmp1, label %return, label %if.end3

if.end3:
  call void @mix(i64 noundef 2)
  %cmp4 = icmp ugt i64 %k, %length
  br i1 %cmp4, label %return, label %if.end6

if.end6:
  %cmp7 = icmp uge i64 %i, %length
  br i1 %cmp7, label %if.then8, label %if.end9

if.then8:
  call void @panic() cold noreturn
  unreachable

if.end9:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i
  %0 = load i32, ptr %arrayidx, align 4
  br label %return

return:
  %retval.0 = phi i32 [ %0, %if.end9 ], [ 0, %entry ], [ 1, %if.end ], [ 2, %if.end3 ]
  ret i32 %retval.0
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

define internal void @panic() cold noinline noreturn nounwind optsize {
entry:
  call void @exit(i32 noundef 99) noreturn
  unreachable
}

define i32 @signed_chain(ptr noundef %a, i32 noundef %i, i32 noundef %j, i32 noundef %length) noinline nounwind {
entry:
  %cmp = icmp slt i32 %i, 0
  br i1 %cmp, label %return, label %if.end

if.end:
  call void @mix(i64 noundef 1)
  %cmp1 = icmp sge i32 %i, %j
  br i1 %cmp1, label %return, label %if.end3

if.end3:
  call void @mix(i64 noundef 2)
  %cmp4 = icmp sgt i32 %j, %length
  br i1 %cmp4, label %return, label %if.end6

if.end6:
  %cmp7 = icmp uge i32 %i, %length
  br i1 %cmp7, label %if.then8, label %if.end9

if.then8:
  call void @panic() cold noreturn
  unreachable

if.end9:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4
  br label %return

return:
  %retval.0 = phi i32 [ %0, %if.end9 ], [ 0, %entry ], [ 1, %if.end ], [ 2, %if.end3 ]
  ret i32 %retval.0
}

define i32 @main() nounwind {
entry:
  call void @fill(ptr noundef @a, i64 noundef 32)
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc16, %for.inc15 ]
  %cmp = icmp slt i64 %i.0, 5
  br i1 %cmp, label %for.cond1, label %for.end17

for.cond1:
  %j.0 = phi i64 [ %inc13, %for.inc12 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i64 %j.0, 5
  br i1 %cmp2, label %for.cond4, label %for.inc15

for.cond4:
  %l.0 = phi i64 [ %inc, %for.body6 ], [ 0, %for.cond1 ]
  %cmp5 = icmp slt i64 %l.0, 5
  br i1 %cmp5, label %for.body6, label %for.inc12

for.body6:
  %call = call i32 @unsigned_chain(ptr noundef @a, i64 noundef %i.0, i64 noundef %j.0, i64 noundef 3, i64 noundef %l.0)
  %conv = zext i32 %call to i64
  call void @mix(i64 noundef %conv)
  %sub = sub nsw i64 %i.0, 1
  %conv7 = trunc i64 %sub to i32
  %conv8 = trunc i64 %j.0 to i32
  %conv9 = trunc i64 %l.0 to i32
  %call10 = call i32 @signed_chain(ptr noundef @a, i32 noundef %conv7, i32 noundef %conv8, i32 noundef %conv9)
  %conv11 = zext i32 %call10 to i64
  call void @mix(i64 noundef %conv11)
  %inc = add nsw i64 %l.0, 1
  br label %for.cond4

for.inc12:
  %inc13 = add nsw i64 %j.0, 1
  br label %for.cond1

for.inc15:
  %inc16 = add nsw i64 %i.0, 1
  br label %for.cond

for.end17:
  call void @expect(i64 noundef 8199669201451324329)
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
