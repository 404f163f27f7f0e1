; PASSES: slp-vectorizer
; The same operation on adjacent fields, with adjacent results,
; is one vector operation.
; EXPECT @add_boxes /store <\d+ x i32>/ >= 1
; EXPECT @advance /store <2 x double>/ >= 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.body = type { double, double, double, double }
%struct.box = type { i32, i32, i32, i32 }

@bodies = global [1 x %struct.body] [%struct.body { double 1.000000e+00, double 2.000000e+00, double 3.000000e-01, double -4.000000e+00 }], align 16
@boxes = global [3 x %struct.box] zeroinitializer, align 16
@first_bad = internal global i32 0, align 4
@seed = internal global i32 1, align 4
@digest = internal global i64 0, align 8
@step = internal global i32 0, align 4

define void @add_boxes(ptr noalias noundef %to, ptr noalias noundef %a, ptr noalias noundef %b) noinline nounwind {
entry:
  %left = getelementptr inbounds nuw %struct.box, ptr %a, i32 0, i32 0
  %0 = load i32, ptr %left, align 4
  %left1 = getelementptr inbounds nuw %struct.box, ptr %b, i32 0, i32 0
  %1 = load i32, ptr %left1, align 4
  %add = add i32 %0, %1
  %left2 = getelementptr inbounds nuw %struct.box, ptr %to, i32 0, i32 0
  store i32 %add, ptr %left2, align 4
  %top = getelementptr inbounds nuw %struct.box, ptr %a, i32 0, i32 1
  %2 = load i32, ptr %top, align 4
  %top3 = getelementptr inbounds nuw %struct.box, ptr %b, i32 0, i32 1
  %3 = load i32, ptr %top3, align 4
  %add4 = add i32 %2, %3
  %top5 = getelementptr inbounds nuw %struct.box, ptr %to, i32 0, i32 1
  store i32 %add4, ptr %top5, align 4
  %right = getelementptr inbounds nuw %struct.box, ptr %a, i32 0, i32 2
  %4 = load i32, ptr %right, align 4
  %right6 = getelementptr inbounds nuw %struct.box, ptr %b, i32 0, i32 2
  %5 = load i32, ptr %right6, align 4
  %add7 = add i32 %4, %5
  %right8 = getelementptr inbounds nuw %struct.box, ptr %to, i32 0, i32 2
  store i32 %add7, ptr %right8, align 4
  %bottom = getelementptr inbounds nuw %struct.box, ptr %a, i32 0, i32 3
  %6 = load i32, ptr %bottom, align 4
  %bottom9 = getelementptr inbounds nuw %struct.box, ptr %b, i32 0, i32 3
  %7 = load i32, ptr %bottom9, align 4
  %add10 = add i32 %6, %7
  %bottom11 = getelementptr inbounds nuw %struct.box, ptr %to, i32 0, i32 3
  store i32 %add10, ptr %bottom11, align 4
  ret void
}

define void @advance(ptr noundef %b, double noundef %time) noinline nounwind {
entry:
  %dx = getelementptr inbounds nuw %struct.body, ptr %b, i32 0, i32 2
  %0 = load double, ptr %dx, align 8
  %mul = fmul double %0, %time
  %x = getelementptr inbounds nuw %struct.body, ptr %b, i32 0, i32 0
  %1 = load double, ptr %x, align 8
  %add = fadd double %1, %mul
  store double %add, ptr %x, align 8
  %dy = getelementptr inbounds nuw %struct.body, ptr %b, i32 0, i32 3
  %2 = load double, ptr %dy, align 8
  %mul1 = fmul double %2, %time
  %y = getelementptr inbounds nuw %struct.body, ptr %b, i32 0, i32 1
  %3 = load double, ptr %y, align 8
  %add2 = fadd double %3, %mul1
  store double %add2, ptr %y, align 8
  ret void
}

define i32 @main() nounwind {
entry:
  call void @fill(ptr noundef @boxes, i64 noundef 48)
  call void @add_boxes(ptr noundef @boxes, ptr noundef getelementptr inbounds (%struct.box, ptr @boxes, i64 1), ptr noundef getelementptr inbounds (%struct.box, ptr @boxes, i64 2))
  call void @mix_bytes(ptr noundef @boxes, i64 noundef 48)
  call void @expect(i64 noundef 4560387644783865923)
  call void @advance(ptr noundef @bodies, double noundef 0x3FE6666666666666)
  call void @mix_bytes(ptr noundef @bodies, i64 noundef 32)
  call void @expect(i64 noundef -8124977538263637303)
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
