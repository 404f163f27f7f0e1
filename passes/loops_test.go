package passes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// countedLoop is a loop on an i8 counter, which makes every wrap easy to reach.
type countedLoop struct {
	// check, if not empty, is the predicate of a second exit.
	pred, check, flag string
	step              int8
	// testsNext compares the counter after its step, guarded has a test before the loop, and idle leaves the body empty.
	testsNext, guarded, idle bool
}

const checkMask = 0x55

func compareBytes(pred string, x, y int8) bool {
	a, b := int(x), int(y)
	if pred[0] == 'u' {
		a, b = int(uint8(x)), int(uint8(y))
	}
	return map[string]bool{"eq": a == b, "ne": a != b, "lt": a < b, "le": a <= b, "gt": a > b, "ge": a >= b}[pred[len(pred)-2:]]
}

// result runs the loop. It fails if the loop is endless or its counter becomes poison.
func (l countedLoop) result(start, limit int8) (hash int64, ok bool) {
	if l.guarded && !compareBytes(l.pred, start, limit) {
		return -1, true
	}
	i := start
	for range 256 {
		next := i + l.step
		if l.flag == "nsw" && int(next) != int(i)+int(l.step) || l.flag == "nuw" && uint8(next) < uint8(i) {
			return 0, false
		}
		if !l.idle {
			if l.check != "" && !compareBytes(l.check, i+limit, start^checkMask) {
				return hash - int64(i), true
			}
			hash = hash*31 + int64(i) + 3*int64(uint8(i)) + int64(i%4)
			for _, pred := range []string{"slt", "ult", "sle", "ule"} {
				if compareBytes(pred, i, limit) != compareBytes(pred, start, i) {
					hash ^= 5
				}
				hash *= 3
			}
		}
		tested := i
		if l.testsNext {
			tested = next
		}
		if !compareBytes(l.pred, tested, limit) {
			return hash + int64(next), true
		}
		i = next
	}
	return 0, false
}

// write prints the loop as a function. start and limit are constants or its parameters.
func (l countedLoop) write(w *strings.Builder, name, start, limit string) {
	guard, tested, hash := "true", "%i", "0"
	if l.guarded {
		guard = "%guard"
	}
	if l.testsNext {
		tested = "%next"
	}
	fmt.Fprintf(w, `define i64 @%s(i8 %%start, i8 %%limit) {
entry:
  %%guard = icmp %s i8 %s, %s
  %%bound = xor i8 %[3]s, %[6]d
  br i1 %[5]s, label %%loop, label %%skip
skip:
  ret i64 -1
loop:
  %%i = phi i8 [ %[3]s, %%entry ], [ %%next, %%body ]
`, name, l.pred, start, limit, guard, checkMask)
	if !l.idle {
		hash = "%h4"
		w.WriteString("  %h = phi i64 [ 0, %entry ], [ %h4, %body ]\n")
	}
	if l.idle || l.check == "" {
		w.WriteString("  br label %body\nbody:\n")
	} else {
		fmt.Fprintf(w, `  %%index = add i8 %%i, %s
  %%inside = icmp %s i8 %%index, %%bound
  br i1 %%inside, label %%body, label %%out
out:
  %%at = sext i8 %%i to i64
  %%early = sub i64 %%h, %%at
  ret i64 %%early
body:
`, limit, l.check)
	}
	if !l.idle {
		w.WriteString(`  %signed = sext i8 %i to i64
  %unsigned = zext i8 %i to i64
  %rest = srem i8 %i, 4
  %wide.rest = sext i8 %rest to i64
  %thrice = mul i64 %unsigned, 3
  %a = mul i64 %h, 31
  %b = add i64 %a, %signed
  %c = add i64 %b, %thrice
  %h0 = add i64 %c, %wide.rest
`)
		for k, pred := range []string{"slt", "ult", "sle", "ule"} {
			fmt.Fprintf(w, `  %%x%d = icmp %s i8 %%i, %s
  %%y%[1]d = icmp %[2]s i8 %[4]s, %%i
  %%z%[1]d = xor i1 %%x%[1]d, %%y%[1]d
  %%m%[1]d = select i1 %%z%[1]d, i64 5, i64 0
  %%n%[1]d = xor i64 %%h%[1]d, %%m%[1]d
  %%h%[5]d = mul i64 %%n%[1]d, 3
`, k, pred, limit, start, k+1)
		}
	}
	fmt.Fprintf(w, `  %%next = add %s i8 %%i, %d
  %%more = icmp %s i8 %s, %s
  br i1 %%more, label %%loop, label %%done, !llvm.loop !%d
done:
  %%last = sext i8 %%next to i64
  %%result = add i64 %s, %%last
  ret i64 %%result
}
`, l.flag, l.step, l.pred, tested, limit, l.step&1, hash)
}

// countedLoops returns a program that prints the name of each loop that gives a wrong result.
func countedLoops(r *rand.Rand, count int) string {
	preds := strings.Fields("eq ne ne slt sle sgt sge ult ule ugt uge")
	edges := []int8{0, 1, 2, 7, 12, -1, -2, -9, 120, 126, 127, -128, -127, -121}
	var w, main strings.Builder
	for n := range count {
		l := countedLoop{
			pred: preds[r.IntN(len(preds))], flag: []string{"", "nsw", "nuw"}[r.IntN(3)], step: []int8{1, 1, -1, -1, 2, 3, -4}[r.IntN(7)],
			testsNext: r.IntN(2) == 0, guarded: r.IntN(2) == 0, idle: r.IntN(3) == 0,
		}
		if r.IntN(2) == 0 {
			l.check = preds[r.IntN(len(preds))]
		}
		operand := func(param string) (string, []int8) {
			if r.IntN(3) > 0 {
				return param, edges
			}
			fixed := edges[r.IntN(len(edges))]
			return fmt.Sprint(fixed), []int8{fixed}
		}
		start, starts := operand("%start")
		limit, limits := operand("%limit")
		l.write(&w, fmt.Sprint("f", n), start, limit)
		var rows []string
		for _, s := range starts {
			for _, e := range limits {
				if want, ok := l.result(s, e); ok {
					rows = append(rows, fmt.Sprintf("%%row { i8 %d, i8 %d, i64 %d }", s, e, want))
				}
			}
		}
		if len(rows) > 0 {
			fmt.Fprintf(&w, "@rows%d = constant [%d x %%row] [%s]\n", n, len(rows), strings.Join(rows, ", "))
			fmt.Fprintf(&main, "  call void @check(i32 %d, ptr @f%[1]d, ptr @rows%[1]d, i64 %d)\n", n, len(rows))
		}
	}
	return countedLoopsFrame + w.String() + "define i32 @main() {\n" + main.String() + "  ret i32 0\n}\n"
}

const countedLoopsFrame = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
%row = type { i8, i8, i64 }
@format = constant [13 x i8] c"f%d(%d, %d)\0A\00"
declare i32 @printf(ptr, ...)

define void @check(i32 %name, ptr %f, ptr %rows, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %on ]
  %at = getelementptr %row, ptr %rows, i64 %i
  %row = load %row, ptr %at
  %start = extractvalue %row %row, 0
  %limit = extractvalue %row %row, 1
  %want = extractvalue %row %row, 2
  %got = call i64 %f(i8 %start, i8 %limit)
  %right = icmp eq i64 %got, %want
  br i1 %right, label %on, label %wrong
wrong:
  %s = sext i8 %start to i32
  %l = sext i8 %limit to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %name, i32 %s, i32 %l)
  ret void
on:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 2}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
`

// TestCountedLoops runs loops with every kind of test, step and flag, from and to the ends of the counter's range.
func TestCountedLoops(t *testing.T) {
	llvmtest.SkipIfShort(t)
	lli := llvmtest.Tool(t, "lli-22")
	for i, pipeline := range []string{"indvars,indvars<exit-tests>", "loop-deletion,loop-unroll-full,loop-unroll", "indvars<exit-tests>,loop-deletion,loop-unroll"} {
		t.Run(pipeline, func(t *testing.T) {
			t.Parallel()
			program := countedLoops(rand.New(rand.NewPCG(*soakSeed, uint64(i))), 300)
			wrong, err := llvmtest.JIT(t.Context(), lli, string(optimize(t, program, pipeline).Text()))
			if err != nil || wrong != "" {
				t.Errorf("error %v; wrong results from:\n%s", err, wrong)
			}
		})
	}
}
