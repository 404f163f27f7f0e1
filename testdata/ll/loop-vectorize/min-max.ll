; PASSES: default<O2>
; An integer minimum or maximum written as compare and branch is a reduction
; that can be taken lane by lane.
; EXPECT @largest /load <\d+ x i32>/ >= 1
; EXPECT @darkest /load <\d+ x i8>/ >= 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [320 x i32] zeroinitializer, align 16
@sizes = internal constant [19 x i16] [i16 0, i16 1, i16 2, i16 3, i16 4, i16 7, i16 8, i16 9, i16 16, i16 17, i16 31, i16 32, i16 33, i16 64, i16 65, i16 127, i16 256, i16 301, i16 -1], align 16
@first_bad = internal global i32 0, align 4
@seed = internal global i32 1, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define i32 @largest(ptr noundef %a, i64 noundef %n) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %m.0 = phi i32 [ -2147483648, %entry ], [ %m.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, %m.0
  br i1 %cmp1, label %if.then, label %for.inc

if.then:
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %i.0
  %1 = load i32, ptr %arrayidx2, align 4
  br label %for.inc

for.inc:
  %m.1 = phi i32 [ %1, %if.then ], [ %m.0, %for.body ]
  %inc = add nsw i64 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %m.0
}

define zeroext i8 @darkest(ptr noundef %a, i64 noundef %n) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %m.0 = phi i8 [ -1, %entry ], [ %m.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %arrayidx = getelementptr inbounds i8, ptr %a, i64 %i.0
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i32
  %conv1 = zext i8 %m.0 to i32
  %cmp2 = icmp slt i32 %conv, %conv1
  br i1 %cmp2, label %if.then, label %for.inc

if.then:
  %arrayidx4 = getelementptr inbounds i8, ptr %a, i64 %i.0
  %1 = load i8, ptr %arrayidx4, align 1
  br label %for.inc

for.inc:
  %m.1 = phi i8 [ %1, %if.then ], [ %m.0, %for.body ]
  %inc = add nsw i64 %i.0, 1
  br label %for.cond

for.end:
  ret i8 %m.0
}

define i32 @main() nounwind {
entry:
  br label %for.cond

for.cond:
  %k.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %n.0 = phi i64 [ 0, %entry ], [ %conv3, %for.body ]
  %cmp = icmp sge i64 %n.0, 0
  br i1 %cmp, label %for.body, label %for.end

for.body:
  call void @fill(ptr noundef @a, i64 noundef 1280)
  %call = call i32 @largest(ptr noundef @a, i64 noundef %n.0)
  %conv = sext i32 %call to i64
  call void @mix(i64 noundef %conv)
  %call1 = call zeroext i8 @darkest(ptr noundef @a, i64 noundef %n.0)
  %conv2 = zext i8 %call1 to i64
  call void @mix(i64 noundef %conv2)
  %inc = add nsw i64 %k.0, 1
  %arrayidx = getelementptr inbounds [19 x i16], ptr @sizes, i64 0, i64 %inc
  %0 = load i16, ptr %arrayidx, align 2
  %conv3 = sext i16 %0 to i64
  br label %for.cond

for.end:
  call void @expect(i64 noundef -580136360241699953)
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
