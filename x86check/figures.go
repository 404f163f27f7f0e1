package x86check

import "math"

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

	// Cycles, Uops and Throughput are for one run of a block. For a function they are the sum over
	// its blocks, each times its frequency, and for a module the sum over its functions.
	//
	// Cycles is the time that a block takes alone, with its chains of dependent instructions.
	// Throughput is the cycles that it keeps the busiest unit of the CPU occupied: a lower bound.
	Cycles     float64 `json:"cycles"`
	Uops       float64 `json:"uops"`
	Throughput float64 `json:"throughput"`

	// FlatCycles is set under [Options.Flat]. See [FlatMeaning].
	FlatCycles float64 `json:"flatCycles,omitempty"`
	// Unmodelled counts the instructions that llvm-mca could not parse or has no model of. They
	// are in Bytes and Instructions only.
	Unmodelled int `json:"unmodelled,omitempty"`
}

// FlatMeaning says what [Figures.FlatCycles] is.
const FlatMeaning = "Flat cycles run every instruction of a function once, as if no branch were taken. " +
	"No real call does that: the figure can halve for a switch split that makes no path faster."

// add counts part in f, as code that runs frequency times.
func (f *Figures) add(part Figures, frequency float64) {
	f.Bytes += part.Bytes
	f.Instructions += part.Instructions
	f.Loads += part.Loads
	f.Stores += part.Stores
	f.Unmodelled += part.Unmodelled
	f.FlatCycles += part.FlatCycles
	f.Cycles += frequency * part.Cycles
	f.Uops += frequency * part.Uops
	f.Throughput += frequency * part.Throughput
}

// rounded drops the noise of llc's fixed-point frequencies, which would count as a change.
func (f Figures) rounded() Figures {
	f.Cycles, f.Uops, f.Throughput, f.FlatCycles = round(f.Cycles), round(f.Uops), round(f.Throughput), round(f.FlatCycles)
	return f
}

func round(x float64) float64 { return math.Round(x*100) / 100 }

// Column is one of the figures, as a report shows it.
type Column struct {
	// Key is the figure's name in JSON.
	Key   string `json:"key"`
	Title string `json:"title"`
	// Estimate is set for the figures of a model, and not for counts.
	Estimate bool `json:"estimate"`

	Of func(Figures) float64 `json:"-"`
}

// Columns returns the figures that were measured.
func (r *Report) Columns() []Column {
	columns := []Column{
		{"bytes", "bytes", false, Bytes.Of},
		{"instructions", "instrs", false, func(f Figures) float64 { return float64(f.Instructions) }},
		{"loads", "loads", false, func(f Figures) float64 { return float64(f.Loads) }},
		{"stores", "stores", false, func(f Figures) float64 { return float64(f.Stores) }},
		{"cycles", "cycles", true, Cycles.Of},
		{"uops", "uops", true, func(f Figures) float64 { return f.Uops }},
		{"throughput", "throughput", true, func(f Figures) float64 { return f.Throughput }},
	}
	if r.Flat {
		columns = append(columns, Column{"flatCycles", "flat cycles", true, func(f Figures) float64 { return f.FlatCycles }})
	}
	return columns
}
