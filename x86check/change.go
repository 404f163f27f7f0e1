package x86check

import (
	"fmt"
	"math"
)

// Percent writes the change from one figure to another, such as "-31.4%". Every report rounds by
// it. It is empty if nothing changed, or if before is zero.
func Percent(before, after float64) string {
	if before == 0 || before == after {
		return ""
	}
	return fmt.Sprintf("%+.1f%%", 100*(after-before)/before)
}

// averages reports whether the weighted figures have no total. Files are not one program, and the
// guess for one of them can be a million times that for another, so their sum would be that one guess.
func (r *Report) averages() bool { return r.Files != nil && r.Frequencies != Counted }

// meanRatio returns the geometric mean, over the functions, of a weighted figure in one version to that before.
func (r *Report) meanRatio(of func(Figures) float64, version func(Function) *Code) float64 {
	logs, n := 0.0, 0.0
	for _, fn := range r.Functions {
		before, after := of(fn.Before.Cost()), of(version(fn).Cost())
		if before > 0 && after > 0 && fn.Incomparable == "" {
			logs += math.Log(after / before)
			n++
		}
	}
	return math.Exp(logs / max(n, 1))
}

func afterOf(fn Function) *Code   { return fn.After }
func againstOf(fn Function) *Code { return fn.Against }
