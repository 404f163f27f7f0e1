package x86check

import "github.com/llopt/llopt/passes"

// Report is the comparison of two versions of a module, and perhaps a third.
type Report struct {
	// Difference is set under [Options.Run] if the versions printed or ended differently. It says
	// how. Their figures then describe different work.
	Difference string `json:"difference,omitempty"`

	// Before, After and Against name the versions.
	Before  string `json:"before"`
	After   string `json:"after"`
	Against string `json:"against,omitempty"`
	// Pipeline is what llopt ran to make After, such as "default<O2>", and WholeProgram says that it took
	// the input for a whole program. Neither is set by [Compare].
	Pipeline     string `json:"pipeline,omitempty"`
	WholeProgram bool   `json:"wholeProgram,omitempty"`

	// LLVM is the release that measured all of them, and LLCFlags what its llc was given
	// besides the triple and the CPU.
	LLVM     string   `json:"llvm"`
	Triple   string   `json:"triple"`
	CPU      string   `json:"cpu"`
	LLCFlags []string `json:"llcFlags"`
	// Weighted is always true: blocks are weighted by how often they run. Frequencies says how that is known.
	Weighted    bool        `json:"weighted"`
	Frequencies Frequencies `json:"frequencies"`
	Flat        bool        `json:"flat"`
	Metric      Metric      `json:"metric"`
	// Notes says, in sentences, what a reader of these figures has to know.
	Notes []string `json:"notes,omitempty"`
	// Warnings names the functions that llopt copied because it could not read them.
	Warnings []passes.Remark `json:"warnings,omitempty"`

	Total Totals `json:"total"`
	// CycleRatio is the geometric mean over the functions of cycles after to cycles before. Unlike
	// the total, it is not ruled by the function with the deepest loops. UopRatio and ThroughputRatio are its kin.
	CycleRatio      float64 `json:"cycleRatio"`
	UopRatio        float64 `json:"uopRatio"`
	ThroughputRatio float64 `json:"throughputRatio"`
	// Files is set in a report from [Merge].
	Files []Part `json:"files,omitempty"`
	// Functions is ordered by status, and within one by the size of the change, largest first.
	Functions []Function `json:"functions"`

	// endsDiffer is set if the versions of a run have different exit statuses.
	endsDiffer bool
}

// Frequencies says from where a report knows how often each block runs.
type Frequencies string

// The sources of frequencies.
const (
	Estimated Frequencies = "estimated" // by rule
	Profiled  Frequencies = "profiled"  // from branch weights, and by rule in a function that has none
	Counted   Frequencies = "counted"   // under [Options.Run]
)

// Totals is the figures of a module. Counts are summed over the reported functions. Cycles, uops
// and throughput are summed over those with [Function.InTotal], or under [Options.Run] are those
// of all the reported code in the whole run. For several files, see [Merge].
type Totals struct {
	Before  Figures  `json:"before"`
	After   Figures  `json:"after"`
	Against *Figures `json:"against,omitempty"`
}

// Function is one function in each version. Its code is nil in a version that lacks it.
type Function struct {
	Name string `json:"name"`
	// File is set in a report from [Merge].
	File string `json:"file,omitempty"`
	// Demangled is the name as C++ or Rust writes it, if it is a mangled one.
	Demangled string `json:"demangled,omitempty"`
	// Short is the function's own name: without return type, parameters or hash, and with template
	// arguments folded to <…>. It is Name if that is not mangled. Namesakes in one file end in " #1", " #2" and so on.
	Short  string `json:"short"`
	Status Status `json:"status"`
	// Incomparable says why the cycles, uops and throughput of the versions cannot be compared, if so.
	Incomparable string `json:"incomparable,omitempty"`
	// InTotal marks a function whose estimate is part of the total: one that every version exports,
	// and that can be compared. If none is exported, or [Options.Only] is set, any function will do.
	InTotal bool  `json:"inTotal,omitempty"`
	Before  *Code `json:"before"`
	After   *Code `json:"after"`
	Against *Code `json:"against,omitempty"`
}

// Code is one compiled form of a function.
type Code struct {
	Figures
	// Blocks is in layout order.
	Blocks []Block `json:"blocks"`
	// IR is empty for a function that llc made itself, such as a thunk.
	IR       string `json:"-"`
	Assembly string `json:"-"`

	exported  bool
	own, work work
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
	// Frequency is how often the block runs in one call of its function.
	Frequency float64 `json:"frequency"`
	// Count is how often it ran under [Options.Run].
	Count uint64 `json:"count,omitempty"`
	Figures
}

// Status says what became of a function, by the report's metric.
type Status string

// The statuses, in the order of a report.
const (
	Regressed Status = "regressed"
	Improved  Status = "improved"
	// NotCompared is for a function that is [Function.Incomparable] in the report's metric.
	NotCompared Status = "incomparable"
	Added       Status = "added"
	Removed     Status = "removed" // inlined away, or no longer used
	Changed     Status = "changed" // only in figures other than the metric, or in Against
	Unchanged   Status = "unchanged"
)

var statuses = []Status{Regressed, Improved, NotCompared, Added, Removed, Changed, Unchanged}

// Words returns the status as a report spells it.
func (s Status) Words() string {
	switch s {
	case NotCompared:
		return "not comparable"
	case Removed:
		return "inlined or removed"
	case Changed:
		return "changed otherwise"
	}
	return string(s)
}

// EndedAlike reports whether the versions ended alike, so that [Run.IgnoreOutput] would leave no [Report.Difference].
func (r *Report) EndedAlike() bool { return !r.endsDiffer }

// Regressions returns the functions that grew by more than percent in the report's metric, and
// whether the total did, or the mean function where there is no total. What cannot be compared is no regression.
func (r *Report) Regressions(percent float64) (functions []Function, total bool) {
	exceeds := func(before, after Figures) bool {
		return r.Metric.growth(before, after) > r.Metric.Of(before)*percent/100
	}
	for _, fn := range r.Functions {
		if fn.Status == Regressed && exceeds(fn.Before.Figures, fn.After.Figures) {
			functions = append(functions, fn)
		}
	}
	if r.Metric == Cycles && r.averages() {
		return functions, round(100*(r.CycleRatio-1)) > percent
	}
	return functions, exceeds(r.Total.Before, r.Total.After)
}
