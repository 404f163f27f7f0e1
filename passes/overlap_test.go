package passes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// overlapProgram runs a loop at every small gap between what it loads and what it stores, in bytes, and for every small
// value of %row. It prints a hash of the memory for each gap.
const overlapProgram = `target triple = "x86_64-unknown-linux-gnu"
@memory = global [512 x i16] zeroinitializer
@format = constant [7 x i8] c"%d %x\0A\00"
declare i32 @printf(ptr, ...)

define void @walk(ptr %p, ptr %q, i64 %gap, i64 %row) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ]$BACK
  $BODY
  %j.next = add i64 %j, 1
  %again = icmp ne i64 %j.next, 3
  br $AGAIN
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, 8
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

define i32 @main() optnone noinline {
entry:
  br label %try
try:
  %case = phi i64 [ 0, %entry ], [ %case.next, %done ]
  %old = phi i32 [ 0, %entry ], [ %hash.next, %done ]
  %gaps = udiv i64 %case, 41
  %rows = urem i64 %case, 41
  %gap = sub i64 %gaps, 64
  %row = sub i64 %rows, 20
  %p = getelementptr i8, ptr @memory, i64 512
  %q = getelementptr i8, ptr %p, i64 %gap
  call void @walk(ptr %p, ptr %q, i64 %gap, i64 %row)
  br label %read
read:
  %k = phi i32 [ 0, %try ], [ %k.next, %read ]
  %hash = phi i32 [ %old, %try ], [ %hash.next, %read ]
  %at = getelementptr i16, ptr @memory, i32 %k
  %x = load i16, ptr %at
  %wide = zext i16 %x to i32
  %scaled = mul i32 %hash, 1000003
  %hash.next = add i32 %scaled, %wide
  %k.next = add i32 %k, 1
  %square = mul i32 %k.next, %k.next
  %fresh = trunc i32 %square to i16
  store i16 %fresh, ptr %at
  %unread = icmp ne i32 %k.next, 512
  br i1 %unread, label %read, label %report
report:
  %last = icmp eq i64 %row, 20
  br i1 %last, label %print, label %done
print:
  call i32 (ptr, ...) @printf(ptr @format, i64 %gap, i32 %hash.next)
  br label %done
done:
  %case.next = add i64 %case, 1
  %untried = icmp ne i64 %case.next, 5289
  br i1 %untried, label %try, label %exit
exit:
  ret i32 0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.vectorize.width", i32 1}
`

// overlapBody makes instructions of accesses like "load p 2 0 gap": the base, the steps of the outer and the inner loop, and an offset.
func overlapBody(accesses string) string {
	var body strings.Builder
	value := "0"
	for n, access := range strings.Split(strings.NewReplacer("row", "%row", "gap", "%gap").Replace(accesses), ";") {
		w := strings.Fields(access)
		fmt.Fprintf(&body, `
  %%across%[1]d = mul i64 %%i, %[3]s
  %%down%[1]d = mul i64 %%j, %[4]s
  %%moved%[1]d = add i64 %%across%[1]d, %%down%[1]d
  %%offset%[1]d = add i64 %%moved%[1]d, %[5]s
  %%at%[1]d = getelementptr i8, ptr %%%[2]s, i64 %%offset%[1]d
`, n, w[1], w[2], w[3], w[4])
		if w[0] == "store" {
			fmt.Fprintf(&body, "  store i16 %s, ptr %%at%d, align 1", value, n)
			continue
		}
		fmt.Fprintf(&body, "  %%x%[1]d = load i16, ptr %%at%[1]d, align 1\n  %%y%[1]d = mul i16 %%x%[1]d, 3\n  %%z%[1]d = sub i16 %%y%[1]d, %[2]s", n, value)
		value = fmt.Sprintf("%%z%d", n)
	}
	return body.String()
}

// TestOverlapChecks compares loops with their vector forms, wherever the accesses lie.
func TestOverlapChecks(t *testing.T) {
	for _, c := range []struct {
		name, accesses string
		isNest         bool
	}{
		{"behind", "load p 2 0 0; store q 2 0 0", false},
		{"behind backwards", "load p -2 0 0; store q -2 0 0", false},
		{"behind merged", "load p 2 0 0; load p 2 0 -6; load p 2 0 5; store q 2 0 0; store q 2 0 -2", false},
		{"behind merged backwards", "load p -2 0 0; load p -2 0 -6; load p -2 0 5; store q -2 0 0; load p -2 0 1; store q -2 0 2", false},
		{"apart", "load p 2 0 0; store q 4 0 0", false},
		{"apart opposed", "load p -2 0 0; load p -2 0 3; store q 2 0 0", false},
		{"apart still", "load p 0 0 0; store q 2 0 0", false},
		{"apart by any step", "load p row 0 0; store q 2 0 0", false},
		{"apart records", "load p 4 0 0; load p 4 0 2; store q 4 0 2; store q 4 0 0", false},
		{"apart nest", "load p -2 row 0; store q 2 0 0", true},
		{"rows", "load p row 0 0; store p row 0 gap", false},
		{"rows nest", "load p row 2 0; store p row -2 gap", true},
		{"columns", "load p 2 row 0; store p 2 row gap", true},
		{"columns backwards", "load p -2 row 0; store p -2 0 gap", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			back, again := "", "label %latch"
			if c.isNest {
				back, again = ", [ %j.next, %inner ]", "i1 %again, label %inner, label %latch, !llvm.loop !2"
			}
			body := overlapBody(c.accesses)
			if !c.isNest {
				body = strings.ReplaceAll(body, "%j,", "0,")
			}
			input := strings.NewReplacer("$BACK", back, "$AGAIN", again, "$BODY", body).Replace(overlapProgram)
			output := string(optimize(t, input, "loop-vectorize").Text())
			if !strings.Contains(output, "<4 x i16>") {
				t.Fatalf("not vectorized:\n%s", output)
			}
			before, after := strings.Split(llvmtest.Run(t, "lli-22", input, "-O0"), "\n"), strings.Split(llvmtest.Run(t, "lli-22", output, "-O0"), "\n")
			for i := range before {
				if before[i] != after[i] {
					t.Fatalf("the gap and the hash are %s, want %s", after[i], before[i])
				}
			}
		})
	}
}
