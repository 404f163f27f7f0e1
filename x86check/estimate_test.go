package x86check_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// loop returns a function whose loop runs body until a bound, with more text before its closing test.
func loop(header, bound, body string) string {
	return fmt.Sprintf(`define %s {
entry:
  br label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%next, %%latch ]
  %s
  br label %%latch
latch:
  %%next = add i64 %%i, 1
  %%more = icmp ult i64 %%next, %s
  br i1 %%more, label %%loop, label %%done
done:
  ret void
}`, header, body, bound)
}

const (
	exportedF = "void @f(ptr %p, i64 %n)"
	store     = "store volatile i64 %i, ptr %p"
	divide    = "define internal void @divide(ptr %p, i64 %x) {\n  %q = sdiv i64 1000, %x\n  store volatile i64 %q, ptr %p\n  ret void\n}"
)

func cycleRatio(r *x86check.Report) float64 { return r.Total.After.Cycles / r.Total.Before.Cycles }

func mostFrequent(code *x86check.Code) (most float64) {
	for _, block := range code.Blocks {
		most = max(most, block.Frequency)
	}
	return math.Round(most)
}

func TestCyclesFollowCalls(t *testing.T) {
	before := file(loop(exportedF, "%n", "call void @divide(ptr %p, i64 %i)"), divide)
	for _, triple := range []string{"x86_64-linux-gnu", "x86_64-apple-macosx11", "i686-pc-windows-msvc"} {
		report := compare(t, before, opt(t, before, "-passes=inline"), x86check.Options{LLVMBin: binOf(t, "22"), Triple: triple})
		f, callee := function(t, report, "f"), function(t, report, "divide")
		if want := f.Before.OwnCycles + 32*callee.Before.Cycles; math.Abs(f.Before.Cycles-want) > 0.5 {
			t.Errorf("%s: %v cycles, want %v", triple, f.Before.Cycles, want)
		}
		if report.Total.Before.Cycles != f.Before.Cycles || cycleRatio(report) >= 1 || callee.Status != x86check.Removed {
			t.Errorf("%s: inlining gives %+v, and the callee is %s", triple, report.Total, callee.Status)
		}
	}
}

func TestO2IsMeasuredAsLloptWritesIt(t *testing.T) {
	pipeline, err := passes.ParsePipeline("default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	module := file(loop(exportedF, "%n", "call void @divide(ptr %p, i64 %i)"), divide)
	report, err := x86check.Optimize(t.Context(), module, passes.Options{Pipeline: pipeline}, x86check.Options{LLVMBin: binOf(t, "22")})
	if err != nil {
		t.Fatal(err)
	}
	if callee := function(t, report, "divide"); callee.Status != x86check.Removed || cycleRatio(report) >= 1 {
		t.Errorf("the callee is %s, and the total %+v", callee.Status, report.Total)
	}
}

func TestAChosenFunctionIncludesItsCallees(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file(loop("internal "+exportedF, "%n", "call void @alias(ptr %p, i64 %i)"), divide, "@alias = alias void (ptr, i64), ptr @divide")
	eachRelease(t, func(t *testing.T, _, bin string) {
		report := compare(t, module, module, x86check.Options{LLVMBin: bin, Only: func(name string) bool { return name == "f" }})
		if f := report.Functions[0].Before; len(report.Functions) != 1 || f.Cycles-f.OwnCycles < 32*20 || report.Total.Before.Cycles != f.Cycles {
			t.Errorf("%+v, in total %+v", f.Figures, report.Total)
		}
	})
}

func TestRustsOwnMainIsAnEntryPoint(t *testing.T) {
	module := file(loop("internal "+exportedF, "%n", store), "declare void @lang_start(ptr)",
		"define void @main() {\n  call void @lang_start(ptr @f)\n  ret void\n}")
	if f := function(t, compare(t, module, module, x86check.Options{LLVMBin: binOf(t, "22")}), "f"); !f.InTotal {
		t.Errorf("%+v", f)
	}
}

func TestTheSameLoopGetsTheSameCount(t *testing.T) {
	llvmtest.SkipIfShort(t)
	plain := loop(exportedF, "%n", store)
	const exit = "%never = icmp eq i64 %i, %n\n  br i1 %never, label %done, label %on\non:\n  " + store
	for name, other := range map[string]string{
		"optnone":     loop(exportedF+" noinline optnone", "%n", store),
		"second exit": loop(exportedF, "%n", exit),
		"guard":       strings.Replace(plain, "br label %loop", "%null = icmp eq ptr %p, null\n  br i1 %null, label %done, label %loop", 1),
		"no labels": "define void @f(ptr %p, i64 %n) {\n  br label %1\n  %i = phi i64 [ 0, %0 ], [ %next, %1 ]\n  " + store +
			"\n  %next = add i64 %i, 1\n  %more = icmp ult i64 %next, %n\n  br i1 %more, label %1, label %2\n  ret void\n}",
		"long": loop(exportedF, "1000", store),
	} {
		t.Run(name, func(t *testing.T) {
			eachRelease(t, func(t *testing.T, _, bin string) {
				report := compare(t, file(other), file(plain), x86check.Options{LLVMBin: bin})
				f := report.Functions[0]
				if math.Abs(mostFrequent(f.Before)-32) > 1 || mostFrequent(f.After) != 32 || cycleRatio(report) > 1.03 {
					t.Errorf("from %+v\nto %+v", f.Before.Blocks, f.After.Blocks)
				}
			})
		})
	}
}

func TestFoldingAGuardIsNoLoss(t *testing.T) {
	const form = "define i64 @f(i64 %%x, i64 %%y) {\n  %%c = icmp eq i64 %%y, 0\n  br i1 %s, label %%out, label %%work\n" +
		"work:\n  %%q = sdiv i64 %%x, %%y\n  %%r = sdiv i64 %%q, %%y\n  ret i64 %%r\nout:\n  ret i64 0\n}"
	report := compare(t, file(fmt.Sprintf(form, "%c")), file(fmt.Sprintf(form, "false")), x86check.Options{LLVMBin: binOf(t, "22")})
	if cycleRatio(report) > 1.01 {
		t.Errorf("%+v", report.Total)
	}
}

func TestLoopsKeepTheirCountThroughO2(t *testing.T) {
	raw := clang(t, "c", `
int few(volatile int *a) { int s = 0; for (int i = 0; i < 5; i++) s += a[i]; return s; }
int vectorized(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
unsigned unrolled(char *p, int n) { unsigned h = 0; for (int i = 0; i < n; i++) h = h * 33 + p[i]; return h; }
unsigned prologue(char *p, char *end, unsigned h) { while (p != end) h = h * 33 + *p++; return h; }
int next(void); void use(int);
void twoBackEdges(int n) { int k = 0; while (next()) { if (next()) continue; use(k); k = next(); } }
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }`)
	report := compare(t, opt(t, raw, "-passes=mem2reg"), opt(t, raw, "-O2"), x86check.Options{LLVMBin: binOf(t, "22")})
	for name, want := range map[string][2]float64{"few": {5, 1}, "vectorized": {32, 4}, "unrolled": {32, 8}, "prologue": {32, 4}, "twoBackEdges": {32, 32}} {
		fn := function(t, report, name)
		if got := [2]float64{mostFrequent(fn.Before), mostFrequent(fn.After)}; got != want {
			t.Errorf("the blocks of @%s run up to %v times, want %v", name, got, want)
		}
	}
	// A recursion that becomes a loop costs about the same.
	for _, name := range []string{"fib", "gcd"} {
		fn := function(t, report, name)
		if ratio := fn.After.Cycles / fn.Before.Cycles; ratio < 0.5 || ratio > 1.25 {
			t.Errorf("@%s goes from %v cycles to %v", name, fn.Before.Cycles, fn.After.Cycles)
		}
	}
}

func TestInliningARecursiveFunctionIsNoLoss(t *testing.T) {
	const body = "for (int i = 0; i < n; i++) { sink = i / n; walk(n - 1); }"
	const walk = "volatile int sink; static void walk(int n) { " + body + " }\n"
	report := compare(t, clang(t, "c", walk+"void f(int n) { walk(n); }"), clang(t, "c", walk+"void f(int n) { "+body+" }"),
		x86check.Options{LLVMBin: binOf(t, "22")})
	f, callee := function(t, report, "f").Before, function(t, report, "walk").Before
	if cycleRatio(report) > 1.05 || f.Cycles < 0.9*callee.Cycles || callee.Cycles != callee.OwnCycles {
		t.Errorf("%+v, with the callee %+v", report.Total, callee.Figures)
	}
}

func TestAWayThatFailsIsNotTaken(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := clang(t, "c", `void abort(void), exit(int), g(void);
static __attribute__((noinline)) void fail(void) { for (int i = 0; i < 99; i++) g(); abort(); }
int checks(int x) { if (x) fail(); return 1; }
int exits(int x) { if (x) return 1; for (int i = 0; i < 99; i++) g(); exit(0); }`)
	report := compare(t, module, module, x86check.Options{LLVMBin: binOf(t, "22")})
	if checks, exits := function(t, report, "checks").Before, function(t, report, "exits").Before; checks.Cycles > 50 || exits.Cycles < 32*10 {
		t.Errorf("%v and %v cycles", checks.Cycles, exits.Cycles)
	}
}

func TestEveryCaseOfASwitchIsReached(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := read(t, "switch.ll")
	for _, opts := range []x86check.Options{{}, {PIC: true}, {OptLevel: "0"}, {Triple: "x86_64-apple-macosx11"}, {Triple: "i686-linux-gnu", PIC: true}, {Triple: "x86_64-pc-windows-msvc"}} {
		opts.LLVMBin = binOf(t, "22")
		code := compare(t, module, module, opts).Functions[0].Before
		for _, block := range code.Blocks {
			if block.Frequency == 0 {
				t.Errorf("%+v: %s never runs:\n%s", opts, block.Label, code.Assembly)
			}
		}
	}
}

func TestWhatCannotBeComparedIsKeptOut(t *testing.T) {
	const global = "\n@pointer = global ptr @divide"
	indirect := loop(exportedF, "%n", "%to = load ptr, ptr @pointer\n  call void %to(ptr %p, i64 %i)")
	direct := loop(exportedF, "%n", "call void @divide(ptr %p, i64 %i)")
	report := compare(t, file(indirect, divide, global, calls("h", 1), declareG), file(direct, divide, global, calls("h", 1), declareG),
		x86check.Options{LLVMBin: binOf(t, "22"), Metric: x86check.Cycles})
	f, h := function(t, report, "f"), function(t, report, "h")
	if f.Status != x86check.NotCompared || f.Incomparable == "" || f.InTotal || report.Total.After.Cycles != h.After.Cycles {
		t.Errorf("%+v, in total %+v", f, report.Total)
	}
	if grown, total := report.Regressions(0); len(grown) > 0 || total {
		t.Errorf("regressions: %v, and the total: %t", grown, total)
	}
}

func TestDeepCallsStayFinite(t *testing.T) {
	llvmtest.SkipIfShort(t)
	const depth = 300
	text := []string{loop(fmt.Sprintf("void @f%d(ptr %%p, i64 %%n)", depth), "%n", store)}
	for i := range depth {
		text = append(text, loop(fmt.Sprintf("void @f%d(ptr %%p, i64 %%n)", i), "%n", fmt.Sprintf("call void @f%d(ptr %%p, i64 %%n)", i+1)))
	}
	report := compare(t, file(text...), file(text...), x86check.Options{LLVMBin: binOf(t, "22")})
	if f := function(t, report, "f0"); f.Incomparable == "" || math.IsInf(f.Before.Cycles, 0) || math.IsNaN(report.CycleRatio) {
		t.Errorf("%+v", f.Before.Figures)
	}
}
