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

// round keeps two decimals, and at most ten digits: a sum of many products is noise beyond those.
func round(x float64) float64 {
	const leastWithoutRoomForDecimals = 1e8
	if math.Abs(x) < leastWithoutRoomForDecimals {
		return math.Round(x*100) / 100
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64) // It reads what it wrote.
	return rounded
}
