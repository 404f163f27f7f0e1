; PASSES: simplifycfg
; The jump of an interpreter stays a branch, so that the next fetch need not wait for its condition.
; EXPECT @run /select/ == 0

declare i1 @work(i32)

define void @run(ptr %code) {
entry:
  br label %fetch
fetch:
  %at = phi ptr [ %code, %entry ], [ %to, %next ]
  %op = load i8, ptr %at
  %after = getelementptr i8, ptr %at, i64 1
  switch i8 %op, label %halt [
    i8 0, label %op0
    i8 1, label %op1
    i8 2, label %op2
    i8 3, label %op3
    i8 4, label %op4
    i8 5, label %op5
    i8 6, label %op6
    i8 7, label %unless
  ]
op0:
  call i1 @work(i32 0)
  br label %next
op1:
  call i1 @work(i32 1)
  br label %next
op2:
  call i1 @work(i32 2)
  br label %next
op3:
  call i1 @work(i32 3)
  br label %next
op4:
  call i1 @work(i32 4)
  br label %next
op5:
  call i1 @work(i32 5)
  br label %next
op6:
  call i1 @work(i32 6)
  br label %next
unless:
  %taken = call i1 @work(i32 7)
  br i1 %taken, label %jump, label %next
jump:
  %target = getelementptr i8, ptr %at, i64 -9
  br label %next
next:
  %to = phi ptr [ %after, %op0 ], [ %after, %op1 ], [ %after, %op2 ], [ %after, %op3 ], [ %after, %op4 ], [ %after, %op5 ], [ %after, %op6 ], [ %after, %unless ], [ %target, %jump ]
  br label %fetch
halt:
  ret void
}
