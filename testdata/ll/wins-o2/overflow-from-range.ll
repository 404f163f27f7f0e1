; PASSES: default<O2>
; The guards keep both operands small, so their checked sum and product cannot overflow.
; A difference whose operands were compared cannot either.
; EXPECT @area /with.overflow|@panic/ == 0
; EXPECT @gap /with.overflow|@panic/ == 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@sizes = internal constant [19 x i16] [i16 0, i16 1, i16 2, i16 3, i16 4, i16 7, i16 8, i16 9, i16 16, i16 17, i16 31, i16 32, i16 33, i16 64, i16 65, i16 127, i16 256, i16 301, i16 -1], align 16
@first_bad = internal global i32 0, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define i32 @area(i32 noundef %w, i32 noundef %h) noinline nounwind {
entry:
  %cmp = icmp slt i32 %w, 0
  br i1 %cmp, label %return, label %lor.lhs.false

lor.lhs.false:
  %cmp1 = icmp sgt i32 %w, 4000
  br i1 %cmp1, label %return, label %if.end

if.end:
  %cmp2 = icmp slt i32 %h, 0
  br i1 %cmp2, label %return, label %lor.lhs.false3

lor.lhs.false3:
  %cmp4 = icmp sgt i32 %h, 4000
  br i1 %cmp4, label %return, label %if.end6

if.end6:
  %0 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %w, i32 %h)
  %1 = extractvalue { i32, i1 } %0, 1
  %2 = extractvalue { i32, i1 } %0, 0
  br i1 %1, label %if.then7, label %if.end8

if.then7:
  call void @panic() cold noreturn
  unreachable

if.end8:
  %3 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %2, i32 %w)
  %4 = extractvalue { i32, i1 } %3, 1
  %5 = extractvalue { i32, i1 } %3, 0
  br i1 %4, label %if.then9, label %return

if.then9:
  call void @panic() cold noreturn
  unreachable

return:
  %retval.0 = phi i32 [ -2, %if.end ], [ -1, %entry ], [ -1, %lor.lhs.false ], [ -2, %lor.lhs.false3 ], [ %5, %if.end8 ]
  ret i32 %retval.0
}

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)

define internal void @panic() cold noinline noreturn nounwind optsize {
entry:
  call void @exit(i32 noundef 99) noreturn
  unreachable
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)

define i64 @gap(i64 noundef %low, i64 noundef %high) noinline nounwind {
entry:
  %cmp = icmp slt i64 %low, 0
  br i1 %cmp, label %return, label %if.end

if.end:
  %cmp1 = icmp slt i64 %high, %low
  br i1 %cmp1, label %return, label %if.end3

if.end3:
  %0 = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %high, i64 %low)
  %1 = extractvalue { i64, i1 } %0, 1
  %2 = extractvalue { i64, i1 } %0, 0
  br i1 %1, label %if.then4, label %return

if.then4:
  call void @panic() cold noreturn
  unreachable

return:
  %retval.0 = phi i64 [ -2, %if.end ], [ -1, %entry ], [ %2, %if.end3 ]
  ret i64 %retval.0
}

declare { i64, i1 } @llvm.ssub.with.overflow.i64(i64, i64)

define i32 @main() nounwind {
entry:
  br label %for.cond

for.cond:
  %k.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %n.0 = phi i64 [ 0, %entry ], [ %conv8, %for.body ]
  %cmp = icmp sge i64 %n.0, 0
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %mul = mul nsw i64 %n.0, 20
  %conv = trunc i64 %mul to i32
  %call = call i32 @area(i32 noundef %conv, i32 noundef 4000)
  %conv1 = sext i32 %call to i64
  call void @mix(i64 noundef %conv1)
  %sub = sub nsw i64 0, %n.0
  %conv2 = trunc i64 %sub to i32
  %conv3 = trunc i64 %n.0 to i32
  %call4 = call i32 @area(i32 noundef %conv2, i32 noundef %conv3)
  %conv5 = sext i32 %call4 to i64
  call void @mix(i64 noundef %conv5)
  %call6 = call i64 @gap(i64 noundef %n.0, i64 noundef 9223372036854775807)
  call void @mix(i64 noundef %call6)
  %call7 = call i64 @gap(i64 noundef 40, i64 noundef %n.0)
  call void @mix(i64 noundef %call7)
  %inc = add nsw i64 %k.0, 1
  %arrayidx = getelementptr inbounds [19 x i16], ptr @sizes, i64 0, i64 %inc
  %0 = load i16, ptr %arrayidx, align 2
  %conv8 = sext i16 %0 to i64
  br label %for.cond

for.end:
  call void @expect(i64 noundef 6619080380966388359)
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
