package inline

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/frequency"
)

// The thresholds: how much larger than the call, in machine instructions, an inlined body may be.
const (
	coldThreshold     = 3
	smallThreshold    = 8
	smallHotThreshold = 25
	rareThreshold     = 12
	warmThreshold     = 35
	hintedThreshold   = 60
	hotThreshold      = 85
)

// loopCost is the charge for a simple innermost loop that the late passes may widen or unroll. They do so for every copy, and a call costs little beside a loop.
const loopCost = 15

// threshold returns that of a call, given how many of the same callee the function has.
// Past a few they share their allowance: they multiply the growth, and are seldom all hot.
func (p *Pass) threshold(s site, repeats int) int {
	const few = 4
	alone := thresholdByFrequency(p.ed, s, p.program.Node(p.ed.Global).Recursive)
	if repeats <= few || alone <= rareThreshold {
		return alone
	}
	return max(rareThreshold, alone*few/repeats)
}

func thresholdByFrequency(ed *edit.Editor, s site, isRecursive bool) int {
	switch callee := &s.call.Call.Attrs; {
	case ed.Attrs.Has(ssa.AttrMinSize):
		return 0
	case s.frequency == frequency.Cold || callee.Has(ssa.AttrCold|ssa.AttrNoReturn):
		return coldThreshold
	case ed.WantsSmall() && s.frequency == frequency.Hot:
		return smallHotThreshold
	case ed.WantsSmall():
		return smallThreshold
	case s.frequency == frequency.Hot:
		return hotThreshold
	case s.frequency == frequency.Rare:
		return rareThreshold
	case callee.Has(ssa.AttrInlineHint), isRecursive: // a cycle of calls is a loop too
		return hintedThreshold
	}
	return warmThreshold
}
