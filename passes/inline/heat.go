package inline

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// heat is a guess at how often a block runs.
type heat uint8

const (
	unreachable heat = iota
	// cold blocks handle errors: they only unwind, lead only to unreachable, or are said to be rare.
	cold
	warm
	// hot blocks lie in a loop.
	hot
)

// findHeats fills in the heat of each block, by its ID.
func findHeats(f *ssa.Func, dom *cfg.Tree, heats []heat) []heat {
	for _, b := range dom.Order() {
		heats[b.ID] = cold
		isWarm := func(e ssa.Edge) bool {
			return heats[e.Block.ID] != unreachable && heats[e.Block.ID] != cold && !isRare(f, e)
		}
		switch {
		case b != f.Entry() && !slices.ContainsFunc(b.Preds, isWarm):
		case dom.Loop(b) != nil:
			heats[b.ID] = hot
		default:
			heats[b.ID] = warm
		}
	}
	// A function that never returns, such as a main that calls exit, does its work on the way to unreachable.
	returns := slices.ContainsFunc(dom.Order(), func(b *ssa.Block) bool { return b.Term().Op == ssa.OpRet })
	for _, b := range slices.Backward(dom.Order()) {
		goesOn := func(e ssa.Edge) bool { return heats[e.Block.ID] != cold }
		if returns && b.Term().Op != ssa.OpRet && heats[b.ID] != hot && !slices.ContainsFunc(b.Succs, goesOn) {
			heats[b.ID] = cold
		}
	}
	return heats
}

// isRare reports whether an edge, as its target lists it, unwinds or has hardly any of its branch's weight.
func isRare(f *ssa.Func, in ssa.Edge) bool {
	const rareShare = 50
	term := in.Block.Term()
	if term.Op == ssa.OpInvoke {
		return in.Index == 1
	}
	if term.Op != ssa.OpCondBr || !term.Has(ssa.MDProf) {
		return false
	}
	weights := f.Weights(term)
	return weights != nil && weights[in.Index]*rareShare < weights[1-in.Index]
}

// The thresholds: how much larger than the call, in machine instructions, an inlined body may be.
const (
	coldThreshold    = 3
	smallThreshold   = 6
	warmThreshold    = 40
	hintedThreshold  = 60
	hotThreshold     = 110
	largestThreshold = hotThreshold
)

func threshold(ed *edit.Editor, s site) int {
	switch callee := &s.call.Call.Attrs; {
	case ed.Attrs.Has(ssa.AttrMinSize):
		return 0
	case s.heat == cold || callee.Has(ssa.AttrCold|ssa.AttrNoReturn):
		return coldThreshold
	case ed.WantsSmall():
		return smallThreshold
	case s.heat == hot:
		return hotThreshold
	case callee.Has(ssa.AttrInlineHint):
		return hintedThreshold
	}
	return warmThreshold
}
