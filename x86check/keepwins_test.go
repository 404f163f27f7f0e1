package x86check_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// Functions that llopt rewrites, with different effects on their code.
const (
	// Without the second load it is shorter and faster.
	wins = `define i32 @wins(ptr %p, i1 %c) {
  %a = load i32, ptr %p
  br i1 %c, label %again, label %out
again:
  %b = load i32, ptr %p
  %d = mul i32 %a, %b
  %e = sdiv i32 %d, %b
  %f = sub i32 %a, %b
  %g = and i32 %e, %f
  ret i32 %g
out:
  ret i32 0
}`
	// The constant is faster than the load, but takes more bytes.
	trades = `define i32 @trades(ptr %p, i1 %c) {
  store i32 123456789, ptr %p
  br i1 %c, label %again, label %out
again:
  %v = load i32, ptr %p
  ret i32 %v
out:
  ret i32 0
}`
	// llc would have dropped the dead instruction itself.
	ties = "define i32 @ties(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}"
)

func TestKeepWins(t *testing.T) {
	llvmtest.SkipIfShort(t)
	input := file(wins, trades, ties)
	eachRelease(t, func(t *testing.T, _, bin string) {
		all, err := x86check.Optimize(t.Context(), input, passes.Options{}, x86check.Options{LLVMBin: bin})
		if err != nil {
			t.Fatal(err)
		}
		if grown, _ := all.Regressions(0); len(grown) != 1 || grown[0].Name != "trades" {
			t.Fatalf("only @trades should grow: %+v", all.Functions)
		}

		for metric, untouched := range map[x86check.Metric][]bool{
			x86check.Bytes:  {false, true, true},
			x86check.Cycles: {false, false, true},
		} {
			opts := x86check.Options{LLVMBin: bin, Metric: metric}
			text, report, err := x86check.KeepWins(t.Context(), input, passes.Options{}, opts)
			if err != nil {
				t.Fatal(err)
			}
			for i, function := range []string{wins, trades, ties} {
				if strings.Contains(string(text), function) != untouched[i] {
					t.Errorf("by %s, want untouched %v:\n%s", metric, untouched, text)
				}
			}
			if again := compare(t, input, x86check.File{Name: "out.ll", Text: text}, opts); again.Total != report.Total {
				t.Errorf("by %s, the report says %+v, but the text measures %+v", metric, report.Total, again.Total)
			}
		}
	})
}

func TestKeepWinsRefusesToMixAcrossFunctions(t *testing.T) {
	pipeline, err := passes.ParsePipeline("default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	_, _, err = x86check.KeepWins(t.Context(), file(wins), passes.Options{Pipeline: pipeline}, x86check.Options{})
	if !errors.Is(err, x86check.ErrCrossesFunctions) {
		t.Error(err)
	}
}

func TestOptnoneIsNoted(t *testing.T) {
	llvmtest.SkipIfShort(t)
	input := file(strings.Replace(ties, ") {", ") noinline optnone {", 1))
	report, err := x86check.Optimize(t.Context(), input, passes.Options{}, x86check.Options{LLVMBin: binOf(t, "22")})
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Notes) != 1 || !strings.Contains(report.Notes[0], "optnone were not optimized: 1 of 1") {
		t.Errorf("notes: %q", report.Notes)
	}
}
