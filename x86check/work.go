package x86check

import (
	"strings"

	"github.com/llopt/llopt/x86check/internal/flow"
	"github.com/llopt/llopt/x86check/internal/prepare"
)

// work is what running some code takes: the figures that add up along calls.
type work struct {
	cycles, uops, throughput float64
	// unmodelled counts the instructions that llvm-mca left out, and opaque the calls that are [call.opaque].
	unmodelled, opaque float64
}

func workOf(block Figures) work {
	return work{cycles: block.Cycles, uops: block.Uops, throughput: block.Throughput, unmodelled: float64(block.Unmodelled)}
}

// add counts part in w some times.
func (w *work) add(part work, times float64) {
	sum := func(a, b float64) float64 { return min(a+times*b, flow.Limit) }
	*w = work{
		sum(w.cycles, part.cycles), sum(w.uops, part.uops), sum(w.throughput, part.throughput),
		sum(w.unmodelled, part.unmodelled), sum(w.opaque, part.opaque),
	}
}

// unfollowed returns the work of a call that is not followed: none but for the count.
func (c call) unfollowed() work {
	if c.opaque {
		return work{opaque: 1}
	}
	return work{}
}

// weighed is a function with the frequencies of its blocks, and the work that results.
type weighed struct {
	frequencies []float64
	// total includes the callees.
	own, total work
}

// unmodelledSlack lets the weighted counts of the same unmodelled instructions differ by 1%, as frequencies shift.
const unmodelledSlack = 1.01

// incomparable says why the work of two forms of a function cannot be compared, or is empty.
// Work that was not seen only matters on the side that looks cheaper.
func incomparable(a, b work) string {
	cheaper, dearer := a, b
	if b.cycles < a.cycles {
		cheaper, dearer = b, a
	}
	switch {
	case dearer.cycles >= flow.Limit:
		return "its loops nest too deeply"
	case cheaper.unmodelled > unmodelledSlack*dearer.unmodelled:
		return "llvm-mca has no model of instructions on the cheaper side"
	case cheaper.opaque > 0 && dearer.opaque == 0 && round(cheaper.cycles) < round(dearer.cycles):
		return "the cheaper side has calls that cannot be followed"
	}
	return ""
}

// code returns the function as a report shows it.
func (fn *compiled) code(w weighed) *Code {
	c := &Code{IR: fn.ir, Assembly: prepare.Reveal(strings.Join(fn.asm.Listing, "\n")), exported: fn.exported, own: w.own, work: w.total}
	for i, block := range fn.asm.Blocks {
		figures := fn.blocks[i]
		figures.Executed = block.Executed
		c.addCounts(figures)
		c.Blocks = append(c.Blocks, Block{Label: block.Label, Frequency: w.frequencies[i], Count: block.Count, Figures: figures.rounded()})
	}
	c.Bytes, c.FlatCycles = fn.asm.CodeBytes+fn.asm.TableBytes, fn.flatCycles
	c.Cycles, c.Uops, c.Throughput, c.OwnCycles = w.total.cycles, w.total.uops, w.total.throughput, w.own.cycles
	c.Figures = c.rounded()
	return c
}
