; PASSES: loop-rotate,licm,indvars,loop-vectorize
; The sums of neighbouring columns share the inner loop, unless they are written into the matrix.
; A last index is a reduction. A load of the next element goes before the store that would overwrite it.
; EXPECT @columns /fadd <\d+ x float>/ >= 1
; EXPECT @last_negative /icmp slt <\d+ x i32>/ >= 1
; EXPECT @load_ahead /store <\d+ x i32>/ >= 2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@m = global [529 x float] zeroinitializer, align 16
@a = global [64 x i32] zeroinitializer, align 16
@b = global [64 x i32] zeroinitializer, align 16
@s = global [23 x float] zeroinitializer, align 16
@.str = private unnamed_addr constant [19 x i8] c"%a %a %a %d %d %d\0A\00", align 1

define void @columns(i64 %n, ptr %m, ptr %sums) {
entry:
  br label %for.cond

for.cond:
  %j.merged = phi i64 [ 0, %entry ], [ %inc8, %for.cond.cleanup3 ]
  %cmp = icmp slt i64 %j.merged, %n
  br i1 %cmp, label %for.cond1, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.cond1:
  %i.merged = phi i64 [ 0, %for.cond ], [ %inc, %for.body4 ]
  %s.merged = phi float [ 0.000000e+00, %for.cond ], [ %add5, %for.body4 ]
  %cmp2 = icmp slt i64 %i.merged, %n
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:
  %arrayidx6 = getelementptr inbounds float, ptr %sums, i64 %j.merged
  store float %s.merged, ptr %arrayidx6, align 4
  %inc8 = add nsw i64 %j.merged, 1
  br label %for.cond

for.body4:
  %mul = mul nsw i64 %i.merged, %n
  %add = add nsw i64 %mul, %j.merged
  %arrayidx = getelementptr inbounds float, ptr %m, i64 %add
  %0 = load float, ptr %arrayidx, align 4
  %add5 = fadd float %s.merged, %0
  %inc = add nsw i64 %i.merged, 1
  br label %for.cond1
}

define i32 @last_negative(ptr %a, i32 %n) {
entry:
  br label %for.cond

for.cond:
  %i.merged = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %at.merged = phi i32 [ -1, %entry ], [ %part, %for.body ]
  %cmp = icmp slt i32 %i.merged, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret i32 %at.merged

for.body:
  %idxprom = zext nneg i32 %i.merged to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp slt i32 %0, 0
  %part = select i1 %cmp1, i32 %i.merged, i32 %at.merged
  %inc = add nsw i32 %i.merged, 1
  br label %for.cond
}

define void @load_ahead(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %for.cond

for.cond:
  %i.merged = phi i64 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp slt i64 %i.merged, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %i.merged
  %0 = load i32, ptr %arrayidx, align 4
  %mul = mul nsw i32 %0, 3
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 %i.merged
  store i32 %mul, ptr %arrayidx1, align 4
  %add = add nsw i64 %i.merged, 1
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %add
  %1 = load i32, ptr %arrayidx2, align 4
  store i32 %1, ptr %arrayidx, align 4
  br label %for.cond
}

define i32 @main() {
entry:
  br label %for.cond

for.cond:
  %i.merged = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp slt i32 %i.merged, 529
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  call void @columns(i64 23, ptr @m, ptr @s)
  call void @columns(i64 23, ptr @m, ptr getelementptr inbounds (float, ptr @m, i64 40))
  call void @load_ahead(ptr @b, ptr @a, i64 37)
  %0 = load float, ptr @s, align 16
  %conv6 = fpext float %0 to double
  %1 = load float, ptr getelementptr inbounds ([23 x float], ptr @s, i64 0, i64 22), align 8
  %conv7 = fpext float %1 to double
  %2 = load float, ptr getelementptr inbounds ([529 x float], ptr @m, i64 0, i64 60), align 16
  %conv8 = fpext float %2 to double
  %call = call i32 @last_negative(ptr getelementptr inbounds (i32, ptr @a, i64 38), i32 26)
  %call9 = call i32 @last_negative(ptr @b, i32 3)
  %3 = load i32, ptr getelementptr inbounds ([64 x i32], ptr @a, i64 0, i64 20), align 16
  %4 = load i32, ptr getelementptr inbounds ([64 x i32], ptr @b, i64 0, i64 36), align 16
  %add10 = add nsw i32 %3, %4
  %call11 = call i32 (ptr, ...) @printf(ptr @.str, double %conv6, double %conv7, double %conv8, i32 %call, i32 %call9, i32 %add10)
  ret i32 0

for.body:
  %add = add nsw i32 %i.merged, 1
  %conv = sitofp i32 %add to float
  %div = fdiv float 1.000000e+00, %conv
  %idxprom = zext nneg i32 %i.merged to i64
  %arrayidx = getelementptr inbounds [529 x float], ptr @m, i64 0, i64 %idxprom
  store float %div, ptr %arrayidx, align 4
  %rem = urem i32 %i.merged, 11
  %sub = add nsw i32 %rem, -1
  %and = and i32 %i.merged, 63
  %idxprom1 = zext nneg i32 %and to i64
  %arrayidx2 = getelementptr inbounds [64 x i32], ptr @a, i64 0, i64 %idxprom1
  store i32 %sub, ptr %arrayidx2, align 4
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr @b, i64 0, i64 %idxprom1
  store i32 %i.merged, ptr %arrayidx5, align 4
  br label %for.cond
}

declare i32 @printf(ptr noundef, ...)

