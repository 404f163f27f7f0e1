package passes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/passes"
)

func optimizeWith(t *testing.T, text, spec string, opts passes.Options) *passes.Result {
	t.Helper()
	var err error
	opts.Pipeline, err = passes.ParsePipeline(spec)
	if err != nil {
		t.Fatal(err)
	}
	result, err := passes.Optimize(t.Context(), []byte(text), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// callGraph has cycles, shared callees and calls through a table, and is large enough for several workers.
func callGraph(n int) string {
	var text strings.Builder
	text.WriteString("@table = internal constant [2 x ptr] [ptr @h7, ptr @h300]\ndeclare i32 @get(i32)\n")
	for i := range n {
		fmt.Fprintf(&text, `define internal i32 @h%d(i32 %%x) {
entry:
  %%slot = alloca i32
  store i32 %%x, ptr %%slot
  %%c = icmp eq i32 %%x, %[1]d
  br i1 %%c, label %%l, label %%r
l:
  %%a = call i32 @h%d(i32 %d)
  ret i32 %%a
r:
  %%to = load ptr, ptr getelementptr ([2 x ptr], ptr @table, i64 0, i64 %d)
  %%v = load i32, ptr %%slot
  %%b = call i32 %%to(i32 %%v)
  %%s = call i32 @get(i32 %%b)
  ret i32 %%s
}
`, i, (i*7+3)%n, i%3, i%2)
		if i%5 == 0 {
			fmt.Fprintf(&text, "define i32 @f%d(i32 %%x) {\n  %%r = call i32 @h%[1]d(i32 %%x)\n  ret i32 %%r\n}\n", i)
		}
	}
	return text.String()
}

func TestOutputIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	text := callGraph(400)
	want := string(optimizeWith(t, text, "default<O2>", passes.Options{Pool: passes.NewPool(1)}).Text())
	for _, workers := range []int{2, 3, 16} {
		if got := string(optimizeWith(t, text, "default<O2>", passes.Options{Pool: passes.NewPool(workers)}).Text()); got != want {
			t.Errorf("%d workers write another module than one does", workers)
		}
	}
}

const helperAndCaller = `define internal i32 @helper(i32 %x, i32 noundef %unused) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}
`

func TestChosenFunctionInlinesOthersAndLeavesThemAlone(t *testing.T) {
	text := helperAndCaller + "define i32 @f(i32 %x) {\n  %r = call i32 @helper(i32 %x, i32 1)\n  ret i32 %r\n}\n"
	result := optimizeWith(t, text, "default<O2>", passes.Options{Only: func(name string) bool { return name == "f" }})
	got := string(result.Text())
	if !strings.HasPrefix(got, helperAndCaller) || !strings.Contains(got, "ret i32 %x") || result.Functions != 1 {
		t.Errorf("%d functions in:\n%s", result.Functions, got)
	}
}

func TestFaultInAnUnusedFunctionIsReported(t *testing.T) {
	pipeline, err := passes.ParsePipeline("default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	text := "define internal i32 @unused() {\n  ret i32 %nothing\n}\n"
	_, err = passes.Optimize(t.Context(), []byte(text), passes.Options{Name: "in.ll", Pipeline: pipeline})
	if err == nil || !strings.HasPrefix(err.Error(), "in.ll:2:") {
		t.Errorf("got %v", err)
	}
}

func TestFunctionThatCannotBeReadKeepsItsCallees(t *testing.T) {
	text := `define internal i32 @helper(i32 %x) noinline {
  ret i32 %x
}
define i32 @f(i32 %x) {
  %r = call i32 @helper(i32 %x)
  %s = frobnicate i32 %r
  ret i32 %s
}
define i32 @g() {
  %r = call i32 @helper(i32 1)
  ret i32 %r
}
`
	result := optimizeWith(t, text, "default<O2>", passes.Options{})
	if got := string(result.Text()); len(result.Warnings) != 1 || !strings.Contains(got, "ret i32 %x") {
		t.Errorf("%v and:\n%s", result.Warnings, got)
	}
}

func TestExplainSaysWhyACallStays(t *testing.T) {
	const call = "define void @f() {\n  call void @callee()\n  ret void\n}\ndeclare i32 @setjmp(ptr) returns_twice\n"
	for callee, why := range map[string]string{
		"define weak void @callee() { ret void }":                                 "the linker may replace it",
		"define void @callee() noinline { ret void }":                             "it is noinline",
		`define void @callee() "target-features"="+avx2" { ret void }`:            "other target features",
		"define void @callee() presplitcoroutine { ret void }":                    "coroutine",
		"define void @callee() {\n%r = call i32 @setjmp(ptr null)\nret void }":    "twice",
		"define void @callee() sanitize_address { ret void }":                     "differ in sanitize_address",
		"define void @callee() {\nmusttail call void @f()\nret void }":            "cycle",
		"define void @callee() {\n%big = alloca [100000 x i8]\nret void }":        "stack frame",
		"define fastcc void @callee() { ret void }":                               "does not agree",
		"define void @callee() { ret void }":                                      "is inlined, since it is small",
		"define internal void @callee() alwaysinline { ret void }":                "is inlined, since it is alwaysinline",
		"define void @callee() {\nbr label %b\nb:\n%slot = alloca i8\nret void }": "variable amount",
	} {
		remarks := optimizeWith(t, call+callee, "inline", passes.Options{Explain: true}).Remarks
		if !slices.ContainsFunc(remarks, func(r passes.Remark) bool { return strings.Contains(r.Message, why) }) {
			t.Errorf("%s: no %q in %v", callee, why, remarks)
		}
	}
}

// TestInliningHasABudget doubles the calls at each level, which would take 2^40 copies.
func TestInliningHasABudget(t *testing.T) {
	for _, attribute := range []string{"", "alwaysinline"} {
		var text strings.Builder
		text.WriteString("declare void @h40()\ndefine void @f() {\n  call void @h0()\n  ret void\n}\n")
		for i := range 40 {
			fmt.Fprintf(&text, "define internal void @h%d() %s {\n  call void @h%d()\n  call void @h%[3]d()\n  ret void\n}\n", i, attribute, i+1)
		}
		got := optimizeWith(t, text.String(), "inline,globaldce", passes.Options{}).Text()
		if calls := strings.Count(string(got), "call void"); calls > 1_000_000 || calls <= 81 && attribute != "" {
			t.Errorf("%q: %d calls", attribute, calls)
		}
	}
}

func TestManyCallsOfOneCalleeShareTheirAllowance(t *testing.T) {
	callsLeft := func(calls int) int {
		var text strings.Builder
		text.WriteString("define i32 @mix(i32 %a0) {\n")
		for i := range 36 {
			fmt.Fprintf(&text, "  %%a%d = mul i32 %%a%d, %%a0\n", i+1, i)
		}
		text.WriteString("  ret i32 %a36\n}\ndefine i32 @f(i32 %r0) {\n")
		for i := range calls {
			fmt.Fprintf(&text, "  %%r%d = call i32 @mix(i32 %%r%d)\n", i+1, i)
		}
		fmt.Fprintf(&text, "  ret i32 %%r%d\n}\n", calls)
		return strings.Count(string(optimizeWith(t, text.String(), "inline", passes.Options{}).Text()), "call ")
	}
	if few, many := callsLeft(4), callsLeft(10); few != 0 || many != 10 {
		t.Errorf("%d of 4 calls stay, and %d of 10", few, many)
	}
}
