package hoist

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/rewrite/dispatch"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// readDispatch returns the switch that ends a block, or the chain of branches that starts there, or nil.
func (p *Pass) readDispatch(b *ssa.Block) *dispatch.Dispatch {
	selector, fallback := dispatch.Test(b)
	isBranch := func(b *ssa.Block) bool { return b.Term().Op == ssa.OpCondBr }
	switch {
	case selector == nil:
		return nil
	case !isBranch(b) && len(b.Succs) > 2:
		return dispatch.Read(p.f, b, func(*ssa.Block) bool { return false })
	case !isBranch(b) || !dispatch.IsLink(b.Succs[fallback].Block) || dispatch.IsLink(b) && isBranch(b.Preds[0].Block):
		return nil
	}
	d := dispatch.Read(p.f, b, isBranch)
	if d.Links == nil || d.Repeats || !canBeSwitch(d) {
		return nil
	}
	return d
}

// canBeSwitch reports whether the edges of a chain that lead to one block give its phis the same values.
func canBeSwitch(d *dispatch.Dispatch) bool {
	earlier := map[*ssa.Block]ssa.Edge{}
	for _, w := range d.Ways {
		if e, ok := earlier[w.To]; ok && !phis.LeadAlike(e, w.Edge()) {
			return false
		}
		earlier[w.To] = w.Edge()
	}
	return true
}

// branch is a terminator that is yet to be made. Its first way is the default.
type branch struct {
	values  []*ssa.Value
	targets []ssa.Target
	weights []uint64
}

func (b *branch) add(value *ssa.Value, target ssa.Target, weight uint64) {
	if value != nil {
		b.values = append(b.values, value)
	}
	b.targets, b.weights = append(b.targets, target), append(b.weights, weight)
}

// apply gives each group of targets a parent, which dispatches among them again.
func (p *Pass) apply(d *dispatch.Dispatch, groups []group) {
	f, old := p.f, d.Head.Term()
	targets := make([]ssa.Target, len(d.Ways))
	for i, w := range d.Ways {
		targets[i] = ssa.Existing(w.From, w.Succ)
	}
	test := old.Operand(0)
	// A test for equality may be sure of a value that is partly undef. A switch on one is undefined.
	if d.Links != nil && !poison.Never(f, d.Selector) {
		d.Selector = f.Insert(ssa.Spec{Op: ssa.OpFreeze, Type: d.Selector.Type, For: old}, old, d.Selector)
	}
	parents := map[*ssa.Block]*ssa.Block{}
	for _, g := range slices.Backward(groups) {
		parent := f.NewBlock(d.Head, "shared")
		for _, b := range g.blocks {
			parents[b] = parent
		}
		p.dispatchAgain(d, parent, func(b *ssa.Block) bool { return parents[b] == parent }, targets)
		p.ed.Split++
	}
	var outer branch
	for i, w := range d.Ways {
		switch parent := parents[w.To]; {
		case parent == nil:
			outer.add(w.Value, targets[i], w.Weight)
		case i > 0 && parent == parents[d.Ways[0].To]:
			outer.weights[0] += w.Weight
		default:
			outer.add(w.Value, ssa.Into(parent), w.Weight)
		}
	}
	p.terminate(d, d.Head, outer)
	if d.Links != nil {
		f.RemoveBlocks(d.Links)
		p.ed.RemoveUnused(test, "")
	}
}

// innerDefault returns the way that a parent need not test for: the outer default if it leads there, or else the last.
func innerDefault(d *dispatch.Dispatch, inGroup func(*ssa.Block) bool) int {
	if inGroup(d.Ways[0].To) {
		return 0
	}
	last := len(d.Ways) - 1
	for !inGroup(d.Ways[last].To) {
		last--
	}
	return last
}

func (p *Pass) dispatchAgain(d *dispatch.Dispatch, parent *ssa.Block, inGroup func(*ssa.Block) bool, targets []ssa.Target) {
	var inner branch
	rest := innerDefault(d, inGroup)
	inner.add(nil, targets[rest], 0)
	for i, w := range d.Ways {
		if w.To == d.Ways[rest].To {
			inner.weights[0] += w.Weight
		} else if inGroup(w.To) {
			inner.add(w.Value, targets[i], w.Weight)
		}
	}
	p.terminate(d, parent, inner)
}

// terminate ends a block with a switch, or with a test if there is only one case.
func (p *Pass) terminate(d *dispatch.Dispatch, b *ssa.Block, br branch) {
	f, like := p.f, d.Head.Term()
	var term *ssa.Value
	if len(br.values) > 1 {
		term = f.Terminate(b, ssa.OpSwitch, append([]*ssa.Value{d.Selector}, br.values...), br.targets, like)
	} else {
		slices.Reverse(br.targets)
		slices.Reverse(br.weights)
		boolean := f.Module.Types.Bool
		term = f.Terminate(b, ssa.OpCondBr, []*ssa.Value{f.Poison(boolean)}, br.targets, like)
		f.SetOperand(term, 0, f.Insert(ssa.Spec{Op: ssa.OpICmp, Pred: ssa.PredEQ, Type: boolean, For: term}, term, d.Selector, br.values[0]))
	}
	if d.Weighted {
		f.SetWeights(term, br.weights)
	}
}
