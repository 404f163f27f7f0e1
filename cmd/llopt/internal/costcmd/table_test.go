package costcmd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/llopt/llopt/x86check"
)

// shrinking returns a report of 30 functions with long names. The nth loses n bytes, and is the colder for it.
func shrinking(frequencies x86check.Frequencies) *x86check.Report {
	r := &x86check.Report{Metric: x86check.Bytes, Frequencies: frequencies, CycleRatio: 1}
	for n := range 30 {
		before := x86check.Figures{Bytes: 100, Cycles: 3e20}
		if frequencies == x86check.Counted {
			before.Executed = uint64(30-n) * 1e9
		}
		after, status := before, x86check.Improved
		after.Bytes -= n
		if n == 0 {
			status = x86check.Unchanged
		}
		r.Functions = append(r.Functions, x86check.Function{
			Name: fmt.Sprintf("_Z%d", n), Short: fmt.Sprintf("%sfn%02d", strings.Repeat("名前::", 8), n), Status: status,
			Before: &x86check.Code{Figures: before}, After: &x86check.Code{Figures: after},
		})
	}
	return r
}

func (v view) text() string {
	var out strings.Builder
	v.write(&out)
	return out.String()
}

func TestTableFitsItsWidth(t *testing.T) {
	for _, frequencies := range []x86check.Frequencies{x86check.Estimated, x86check.Counted} {
		out := view{Report: shrinking(frequencies), width: 72}.text()
		for line := range strings.SplitSeq(out, "\n") {
			if runewidth.StringWidth(line) > 72 {
				t.Errorf("too wide: %s", line)
			}
		}
		if strings.Count(out, "::fn") != maxRows || strings.Contains(out, "stores") {
			t.Error(out)
		}
	}
}

func TestRowsThatMatterComeFirst(t *testing.T) {
	wantInOrder(t, view{Report: shrinking(x86check.Estimated)}.text(), "fn29 ", "-29.0%", "fn10 ", "(total)", "Not shown: 10 of the functions")
	wantInOrder(t, view{Report: shrinking(x86check.Counted)}.text(), "executed", "fn00 ", "30.0G", "fn19 ", "(total)", "Not shown: 10 ")
}

func TestAllShowsEverything(t *testing.T) {
	out := view{Report: shrinking(x86check.Counted), all: true, width: 40}.text()
	wantInOrder(t, out, "stores", "throughput", "\n"+strings.Repeat("名前::", 8)+"fn00 ", " 30000000000 ", "@_Z0\n", "fn29 ")
}

func TestNamesThatWouldLookAlikeStayWhole(t *testing.T) {
	r, tail := shrinking(x86check.Estimated), strings.Repeat("::same", 10)
	r.Functions[29].Short, r.Functions[28].Short = "first"+tail, "second"+tail
	wantInOrder(t, view{Report: r, width: 72}.text(), "\nfirst"+tail+"\n", "-29.0%", "\nsecond"+tail+"\n", "-28.0%", "\n…")
}

func TestRowsWithoutAChangeSayWhy(t *testing.T) {
	r := shrinking(x86check.Estimated)
	r.Functions[1].Status, r.Functions[1].Before = x86check.Added, nil
	r.Functions[2].Status, r.Functions[2].After = x86check.Removed, nil
	r.Functions[29].Incomparable = "it hides work"
	wantInOrder(t, view{Report: r}.text(), "fn02 ", "gone", "fn01 ", "new", "fn29 ", "n/a\n", "n/a: the cycles are not comparable")
	wantInOrder(t, view{Report: r, all: true}.text(), "fn29 ", "(cycles not comparable: it hides work)")
}
