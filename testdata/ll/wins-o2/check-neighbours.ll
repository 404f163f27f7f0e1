; PASSES: default<O2>
; A counter that runs from 1 to below the length keeps both itself and the index before it in range.
; Neither check in the loop can fail.
; EXPECT @rising /@panic/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [320 x i32] zeroinitializer, align 16
@sizes = internal constant [19 x i16] [i16 0, i16 1, i16 2, i16 3, i16 4, i16 7, i16 8, i16 9, i16 16, i16 17, i16 31, i16 32, i16 33, i16 64, i16 65, i16 127, i16 256, i16 301, i16 -1], align 16
@first_bad = internal global i32 0, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define i64 @rising(ptr noundef %a, i64 noundef %length) noinline nounwind {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 1, %entry ], [ %inc, %for.inc ]
  %cmp = icmp ult i64 %i.0, %length
  br i1 %cmp, label %for.body, label %return

for.body:
  %sub = sub i64 %i.0, 1
  %cmp1 = icmp uge i64 %sub, %length
  br i1 %cmp1, label %if.then, label %if.end

if.then:
  call void @panic() cold noreturn
  unreachable

if.end:
  %cmp2 = icmp uge i64 %i.0, %length
  br i1 %cmp2, label %if.then3, label %if.end4

if.then3:
  call void @panic() cold noreturn
  unreachable

if.end4:
  %sub5 = sub i64 %i.0, 1
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %sub5
  %0 = load i32, ptr %arrayidx, align 4
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %1 = load i32, ptr %arrayidx6, align 4
  %cmp7 = icmp ugt i32 %0, %1
  br i1 %cmp7, label %return, label %for.inc

for.inc:
  %inc = add i64 %i.0, 1
  br label %for.cond

return:
  %retval.0 = phi i64 [ %i.0, %if.end4 ], [ 0, %for.cond ]
  ret i64 %retval.0
}

define internal void @panic() cold noinline noreturn nounwind optsize {
entry:
  call void @exit(i32 noundef 99) noreturn
  unreachable
}

define i32 @main() nounwind {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i64 %i.0, 320
  br i1 %cmp, label %for.body, label %for.cond1

for.body:
  %rem = srem i64 %i.0, 200
  %conv = trunc i64 %rem to i32
  %arrayidx = getelementptr inbounds [320 x i32], ptr @a, i64 0, i64 %i.0
  store i32 %conv, ptr %arrayidx, align 4
  %inc = add nsw i64 %i.0, 1
  br label %for.cond

for.cond1:
  %k.0 = phi i64 [ %inc6, %for.body4 ], [ 0, %for.cond ]
  %n.0 = phi i64 [ %conv8, %for.body4 ], [ 0, %for.cond ]
  %cmp2 = icmp sge i64 %n.0, 0
  br i1 %cmp2, label %for.body4, label %for.end9

for.body4:
  %call = call i64 @rising(ptr noundef @a, i64 noundef %n.0)
  call void @mix(i64 noundef %call)
  %inc6 = add nsw i64 %k.0, 1
  %arrayidx7 = getelementptr inbounds [19 x i16], ptr @sizes, i64 0, i64 %inc6
  %0 = load i16, ptr %arrayidx7, align 2
  %conv8 = sext i16 %0 to i64
  br label %for.cond1

for.end9:
  call void @expect(i64 noundef 750749987071672292)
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

declare void @exit(i32 noundef) noreturn
