package x86check

import (
	"math"
	"strconv"
)

// Figures is the cost of a block, a function or a module.
type Figures struct {
	// Bytes counts code and jump tables, without unwind tables or the padding between functions.
	// It is not known for a block.
	Bytes int `json:"bytes"`
	// Instructions counts machine instructions as they stand in the code. Loads and Stores
	// count those of them that read and write memory, pushes and pops included.
	Instructions int `json:"instructions"`
	Loads        int `json:"loads"`
	Stores       int `json:"stores"`

	// Executed is set under [Options.Run]. It counts the instructions that ran in this code
	// itself, and not in what it calls.
	Executed uint64 `json:"executed,omitempty"`

	// Cycles, Uops and Throughput are for one run of a block. For a function they are the sum over
	// its blocks, each times its frequency, and over what these call: for one call of it, or under
	// [Options.Run] for all. For a module, see [Totals].
	//
	// Cycles is the time that a block takes alone, with its chains of dependent instructions.
	// Throughput is the cycles that it keeps the busiest unit of the CPU occupied: a lower bound.
	Cycles     float64 `json:"cycles"`
	Uops       float64 `json:"uops"`
	Throughput float64 `json:"throughput"`
	// OwnCycles is the part of a function's Cycles that is not spent in its callees.
	OwnCycles float64 `json:"ownCycles,omitempty"`

	// FlatCycles is set under [Options.Flat]. See [FlatMeaning].
	FlatCycles float64 `json:"flatCycles,omitempty"`
	// Unmodelled counts the instructions that llvm-mca could not parse or has no model of. They
	// are in Bytes and Instructions only.
	Unmodelled int `json:"unmodelled,omitempty"`
}

// FlatMeaning says what [Figures.FlatCycles] is.
const FlatMeaning = "Flat cycles run every instruction of a function once, as if no branch were taken. " +
	"No real call does that: the figure can halve for a switch split that makes no path faster."

// addCounts adds the figures that do not depend on calls.
func (f *Figures) addCounts(part Figures) {
	f.Bytes += part.Bytes
	f.Instructions += part.Instructions
	f.Loads += part.Loads
	f.Stores += part.Stores
	f.Executed += part.Executed
	f.Unmodelled += part.Unmodelled
	f.FlatCycles += part.FlatCycles
}

// addEstimates adds those that do.
func (f *Figures) addEstimates(part Figures) {
	f.Cycles += part.Cycles
	f.Uops += part.Uops
	f.Throughput += part.Throughput
	f.OwnCycles += part.OwnCycles
}

// rounded drops the noise of floating point, which would count as a change.
func (f Figures) rounded() Figures {
	f.Cycles, f.Uops, f.Throughput, f.FlatCycles = round(f.Cycles), round(f.Uops), round(f.Throughput), round(f.FlatCycles)
	f.OwnCycles = round(f.OwnCycles)
	return f
}

// round keeps two decimals, and at most ten digits.
func round(x float64) float64 {
	if math.Abs(x) < 1e8 {
		return math.Round(x*100) / 100
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64) // It reads what it wrote.
	return rounded
}

// Column is one of the figures, as a report shows it.
type Column struct {
	// Key is the figure's name in JSON.
	Key   string `json:"key"`
	Title string `json:"title"`
	// Estimate is set for the figures of a model, and not for counts.
	Estimate bool `json:"estimate"`
	// Weighted is set for the figures that [Function.Incomparable] speaks of.
	Weighted bool `json:"weighted"`
	// PerFunction is set for a figure whose total says nothing.
	PerFunction bool `json:"perFunction"`
	// Averaged is set if [Report.Total] lacks the figure, and the changes below are those of the mean function.
	Averaged bool `json:"averaged"`
	// TotalChange is the change of the whole report, as by [Percent], and AgainstChange that of the third version.
	TotalChange   string `json:"totalChange"`
	AgainstChange string `json:"againstChange"`

	Of func(Figures) float64 `json:"-"`
}

// Columns returns the figures that were measured.
func (r *Report) Columns() []Column {
	count := func(key, title string, of func(Figures) float64) Column {
		return Column{Key: key, Title: title, Of: of}
	}
	weighted := func(key, title string, of func(Figures) float64) Column {
		return Column{Key: key, Title: title, Estimate: true, Weighted: true, Of: of}
	}
	columns := []Column{
		count("bytes", "bytes", Bytes.Of),
		count("instructions", "instrs", func(f Figures) float64 { return float64(f.Instructions) }),
		count("loads", "loads", func(f Figures) float64 { return float64(f.Loads) }),
		count("stores", "stores", func(f Figures) float64 { return float64(f.Stores) }),
	}
	if r.Frequencies == Counted {
		columns = append(columns, count("executed", "executed", Executed.Of))
	}
	own := weighted("ownCycles", "own", func(f Figures) float64 { return f.OwnCycles })
	own.PerFunction = true
	columns = append(columns,
		weighted("cycles", "cycles", Cycles.Of),
		own,
		weighted("uops", "uops", uopsOf),
		weighted("throughput", "throughput", throughputOf))
	if r.Flat {
		columns = append(columns, Column{Key: "flatCycles", Title: "flat cycles", Estimate: true, Of: func(f Figures) float64 { return f.FlatCycles }})
	}
	for i := range columns {
		r.totalChanges(&columns[i])
	}
	return columns
}

func uopsOf(f Figures) float64       { return f.Uops }
func throughputOf(f Figures) float64 { return f.Throughput }
