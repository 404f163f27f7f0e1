; PASSES: simplifycfg,loop-rotate,licm,constraint-elimination,indvars,loop-vectorize
; Both arms of the branch store to the same element, or only count. The branch becomes
; a vector compare and a select.
; EXPECT @shape /store <\d+ x i32>/ >= 1
; EXPECT @count_above /icmp .*<\d+ x i32>/ >= 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [320 x i32] zeroinitializer, align 16
@to = global [320 x i32] zeroinitializer, align 16
@sizes = internal constant [19 x i16] [i16 0, i16 1, i16 2, i16 3, i16 4, i16 7, i16 8, i16 9, i16 16, i16 17, i16 31, i16 32, i16 33, i16 64, i16 65, i16 127, i16 256, i16 301, i16 -1], align 16
@first_bad = internal global i32 0, align 4
@seed = internal global i32 1, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define void @shape(ptr noalias noundef %to, ptr noalias noundef %a, i32 noundef %limit, i64 noundef %n) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, %limit
  br i1 %cmp1, label %if.then, label %if.else

if.then:
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %i.0
  %1 = load i32, ptr %arrayidx2, align 4
  %sub = sub i32 %1, %limit
  %arrayidx3 = getelementptr inbounds i32, ptr %to, i64 %i.0
  store i32 %sub, ptr %arrayidx3, align 4
  br label %for.inc

if.else:
  %arrayidx4 = getelementptr inbounds i32, ptr %a, i64 %i.0
  %2 = load i32, ptr %arrayidx4, align 4
  %mul = mul i32 %2, 2
  %arrayidx5 = getelementptr inbounds i32, ptr %to, i64 %i.0
  store i32 %mul, ptr %arrayidx5, align 4
  br label %for.inc

for.inc:
  %inc = add nsw i64 %i.0, 1
  br label %for.cond

for.end:
  ret void
}

define i32 @count_above(ptr noundef %a, i32 noundef %limit, i64 noundef %n) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %c.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc2, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, %limit
  br i1 %cmp1, label %if.then, label %for.inc

if.then:
  %inc = add i32 %c.0, 1
  br label %for.inc

for.inc:
  %c.1 = phi i32 [ %inc, %if.then ], [ %c.0, %for.body ]
  %inc2 = add nsw i64 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define i32 @main() nounwind {
entry:
  call void @fill(ptr noundef @a, i64 noundef 1280)
  br label %for.cond

for.cond:
  %k.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %n.0 = phi i64 [ 0, %entry ], [ %conv1, %for.body ]
  %cmp = icmp sge i64 %n.0, 0
  br i1 %cmp, label %for.body, label %for.end

for.body:
  call void @shape(ptr noundef @to, ptr noundef @a, i32 noundef 1000, i64 noundef %n.0)
  call void @mix_bytes(ptr noundef @to, i64 noundef 1280)
  %call = call i32 @count_above(ptr noundef @a, i32 noundef -7, i64 noundef %n.0)
  %conv = zext i32 %call to i64
  call void @mix(i64 noundef %conv)
  %inc = add nsw i64 %k.0, 1
  %arrayidx = getelementptr inbounds [19 x i16], ptr @sizes, i64 0, i64 %inc
  %0 = load i16, ptr %arrayidx, align 2
  %conv1 = sext i16 %0 to i64
  br label %for.cond

for.end:
  call void @expect(i64 noundef 7028529961740868540)
  %1 = load i32, ptr @first_bad, align 4
  ret i32 %1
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

define internal void @mix_bytes(ptr noundef %p, i64 noundef %n) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %arrayidx = getelementptr inbounds i8, ptr %p, i64 %i.0
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i64
  call void @mix(i64 noundef %conv)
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
