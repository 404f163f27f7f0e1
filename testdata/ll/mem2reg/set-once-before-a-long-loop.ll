; A variable that is set once needs no phi, however long the ways round a loop are.
; PASSES: mem2reg

define i32 @f(i32 %x, i1 %c) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br label %head
head:
  %v = load i32, ptr %slot
  br i1 %c, label %join, label %step0
step0:
  br label %step1
step1:
  br label %step2
step2:
  br label %step3
step3:
  br label %step4
step4:
  br label %step5
step5:
  br label %step6
step6:
  br label %step7
step7:
  br label %step8
step8:
  br label %step9
step9:
  br label %step10
step10:
  br label %step11
step11:
  br label %step12
step12:
  br label %step13
step13:
  br label %step14
step14:
  br label %step15
step15:
  br label %step16
step16:
  br label %step17
step17:
  br label %step18
step18:
  br label %step19
step19:
  br label %join
join:
  br i1 %c, label %head, label %done
done:
  ret i32 %v
}
