; PASSES: default<O2>
; A position that grows by a speed, which grows by a fixed amount, is a polynomial in the trip count
; even when the start, the step and both ends of the counter are unknown. No loop stays.
; EXPECT @travel /br i1/ <= 1
; EXPECT @travel /phi / <= 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@sizes = internal constant [19 x i16] [i16 0, i16 1, i16 2, i16 3, i16 4, i16 7, i16 8, i16 9, i16 16, i16 17, i16 31, i16 32, i16 33, i16 64, i16 65, i16 127, i16 256, i16 301, i16 -1], align 16
@first_bad = internal global i32 0, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define i32 @travel(i32 noundef %position, i32 noundef %speed, i32 noundef %gain, i32 noundef %from, i32 noundef %to) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %speed.addr.0 = phi i32 [ %speed, %entry ], [ %add, %for.body ]
  %position.addr.0 = phi i32 [ %position, %entry ], [ %add1, %for.body ]
  %t.0 = phi i32 [ %from, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %t.0, %to
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %add = add i32 %speed.addr.0, %gain
  %add1 = add i32 %position.addr.0, %add
  %inc = add nsw i32 %t.0, 1
  br label %for.cond

for.end:
  ret i32 %position.addr.0
}

define i32 @main() nounwind {
entry:
  br label %for.cond

for.cond:
  %k.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %n.0 = phi i64 [ 0, %entry ], [ %conv7, %for.body ]
  %cmp = icmp sge i64 %n.0, 0
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %conv = trunc i64 %k.0 to i32
  %mul = mul nsw i64 %n.0, 300
  %conv1 = trunc i64 %mul to i32
  %call = call i32 @travel(i32 noundef 5, i32 noundef %conv, i32 noundef 77777, i32 noundef -3, i32 noundef %conv1)
  %conv2 = zext i32 %call to i64
  call void @mix(i64 noundef %conv2)
  %conv3 = trunc i64 %n.0 to i32
  %conv4 = trunc i64 %n.0 to i32
  %call5 = call i32 @travel(i32 noundef %conv3, i32 noundef 2, i32 noundef -1, i32 noundef 9, i32 noundef %conv4)
  %conv6 = zext i32 %call5 to i64
  call void @mix(i64 noundef %conv6)
  %inc = add nsw i64 %k.0, 1
  %arrayidx = getelementptr inbounds [19 x i16], ptr @sizes, i64 0, i64 %inc
  %0 = load i16, ptr %arrayidx, align 2
  %conv7 = sext i16 %0 to i64
  br label %for.cond

for.end:
  call void @expect(i64 noundef 6250238359759176247)
  %1 = load i32, ptr @first_bad, align 4
  ret i32 %1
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
