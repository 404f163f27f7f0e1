package x86check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/llopt/llopt/passes"
)

// Report is the comparison of two versions of a module, and perhaps a third.
type Report struct {
	// Before, After and Against name the versions.
	Before  string `json:"before"`
	After   string `json:"after"`
	Against string `json:"against,omitempty"`

	// LLVM is the release that measured all of them, and LLCFlags what its llc was given
	// besides the triple and the CPU.
	LLVM     string   `json:"llvm"`
	Triple   string   `json:"triple"`
	CPU      string   `json:"cpu"`
	LLCFlags []string `json:"llcFlags"`
	// Weighted is false if llc gave no block frequencies, so that every block counts once.
	Weighted bool   `json:"weighted"`
	Flat     bool   `json:"flat"`
	Metric   Metric `json:"metric"`
	// Notes says, in sentences, what a reader of these figures has to know.
	Notes []string `json:"notes,omitempty"`
	// Warnings names the functions that llopt copied because it could not read them.
	Warnings []passes.Remark `json:"warnings,omitempty"`

	Total Totals `json:"total"`
	// CycleRatio is the geometric mean over the functions of cycles after to cycles before. Unlike
	// the total, it is not ruled by the function with the deepest loops.
	CycleRatio float64 `json:"cycleRatio"`
	// Functions is ordered by status, and within one by the size of the change, largest first.
	Functions []Function `json:"functions"`
}

// Totals is the sum over the reported functions.
type Totals struct {
	Before  Figures  `json:"before"`
	After   Figures  `json:"after"`
	Against *Figures `json:"against,omitempty"`
}

// Function is one function in each version. Its code is nil in a version that lacks it.
type Function struct {
	Name string `json:"name"`
	// Demangled is the name as C++ or Rust writes it, if it is a mangled one.
	Demangled string `json:"demangled,omitempty"`
	Status    Status `json:"status"`
	Before    *Code  `json:"before"`
	After     *Code  `json:"after"`
	Against   *Code  `json:"against,omitempty"`
}

// Code is one compiled form of a function.
type Code struct {
	Figures
	// Blocks is in layout order.
	Blocks []Block `json:"blocks"`
	// IR is empty for a function that llc made itself, such as a thunk.
	IR       string `json:"-"`
	Assembly string `json:"-"`
}

// Cost returns the figures of the code, which are all zero if c is nil.
func (c *Code) Cost() Figures {
	if c == nil {
		return Figures{}
	}
	return c.Figures
}

// Block is a basic block of machine code.
type Block struct {
	Label string `json:"label"`
	// Frequency is how often llc expects the block to run in one call of its function.
	Frequency float64 `json:"frequency"`
	Figures
}

// Status says what became of a function, by the report's metric.
type Status string

// The statuses, in the order of a report.
const (
	Regressed Status = "regressed"
	Improved  Status = "improved"
	Added     Status = "added"
	Removed   Status = "removed"
	Changed   Status = "changed" // only in figures other than the metric, or in Against
	Unchanged Status = "unchanged"
)

var statuses = []Status{Regressed, Improved, Added, Removed, Changed, Unchanged}

// Setup says in a line how the figures were measured.
func (r *Report) Setup() string {
	weighting := "cycles, uops and throughput per call, weighted by block frequency"
	if !r.Weighted {
		weighting = "cycles, uops and throughput UNWEIGHTED"
	}
	return fmt.Sprintf("LLVM %s, %s, CPU %s, llc %s; %s", r.LLVM, r.Triple, r.CPU, strings.Join(r.LLCFlags, " "), weighting)
}

// Summary says in a line how many functions have each status, and gives [Report.CycleRatio].
func (r *Report) Summary() string {
	counts := map[Status]int{}
	for _, fn := range r.Functions {
		counts[fn.Status]++
	}
	var parts []string
	for _, status := range statuses {
		if n := counts[status]; n > 0 || status == Regressed || status == Improved {
			words := string(status)
			if status == Changed {
				words = "changed otherwise"
			}
			parts = append(parts, fmt.Sprintf("%d %s", n, words))
		}
	}
	return fmt.Sprintf("Functions by %s: %s. Cycles of the mean function: %+.1f%%.", r.Metric, strings.Join(parts, ", "), 100*(r.CycleRatio-1))
}

// Regressions returns the functions that grew by more than percent in the report's metric, and
// whether the total did, which new functions can cause alone.
func (r *Report) Regressions(percent float64) (functions []Function, total bool) {
	exceeds := func(before, after Figures) bool {
		return r.Metric.growth(before, after) > r.Metric.Of(before)*percent/100
	}
	for _, fn := range r.Functions {
		if fn.Status == Regressed && exceeds(fn.Before.Figures, fn.After.Figures) {
			functions = append(functions, fn)
		}
	}
	return functions, exceeds(r.Total.Before, r.Total.After)
}

// fill matches the functions of the versions by name, ranks them and sums them. Against may be nil.
func (r *Report) fill(before, after, against *version) {
	r.Before, r.After, r.Total = before.name, after.name, Totals{Before: before.total(), After: after.total()}
	names := slices.Concat(before.names(), after.names())
	if against != nil {
		r.Against, r.Total.Against = against.name, new(against.total())
		names = append(names, against.names()...)
	}
	slices.Sort(names)

	r.Functions = []Function{}
	for _, name := range slices.Compact(names) {
		fn := Function{Name: name, Before: before.code[name], After: after.code[name]}
		fn.Status = r.Metric.status(fn.Before, fn.After)
		if against != nil {
			fn.Against = against.code[name]
			if fn.Status == Unchanged && r.Metric.status(fn.Before, fn.Against) != Unchanged {
				fn.Status = Changed
			}
		}
		// A limit of 2^12 bytes, since a short name can unfold exponentially.
		fn.Demangled, _ = demangle.ToString(name, demangle.MaxLength(12))
		r.Functions = append(r.Functions, fn)
	}
	r.CycleRatio = cycleRatio(r.Functions)
	size := func(fn Function) float64 { return math.Abs(r.Metric.growth(fn.Before.Cost(), fn.After.Cost())) }
	slices.SortStableFunc(r.Functions, func(a, b Function) int {
		return cmp.Or(slices.Index(statuses, a.Status)-slices.Index(statuses, b.Status), cmp.Compare(size(b), size(a)))
	})
}

func cycleRatio(functions []Function) float64 {
	sum, n := 0.0, 0.0
	for _, fn := range functions {
		if before, after := fn.Before.Cost().Cycles, fn.After.Cost().Cycles; before > 0 && after > 0 {
			sum, n = sum+math.Log(after/before), n+1
		}
	}
	return math.Exp(sum / max(n, 1))
}

func (m Metric) status(before, after *Code) Status {
	switch growth := m.growth(before.Cost(), after.Cost()); {
	case before == nil && after != nil:
		return Added
	case before != nil && after == nil:
		return Removed
	case growth > 0:
		return Regressed
	case growth < 0:
		return Improved
	case before.Cost() != after.Cost():
		return Changed
	}
	return Unchanged
}
