package simplifycfg

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
)

// foldPhis removes the phis of a block that are not used, or that get one value on every edge.
func (p *Pass) foldPhis(b *ssa.Block) (changed bool) {
	for phi := range b.Phis() {
		if phi.IsUsed() {
			only := p.onlyInput(phi)
			if only == nil {
				continue
			}
			p.ed.Removal(phi, "it is always %s", only)
			p.ed.Replace(phi, only)
		}
		p.ed.Remove(phi)
		changed = true
	}
	return changed
}

func (p *Pass) onlyInput(phi *ssa.Value) *ssa.Value {
	only := phi
	for i := range phi.NumOperands() {
		x := phi.Operand(i)
		if only == phi {
			only = x
		} else if x != phi && x != only {
			return nil
		}
	}
	if only.Block == phi.Block { // the block cannot be reached
		only = p.ed.Poison(phi.Type)
	}
	if only.Type != phi.Type || only.Const != nil && (only.Const.Traps || !phi.Type.HasConstants()) {
		return nil
	}
	return only
}

// absorb joins a block with a successor that only it leads to.
func (p *Pass) absorb(b *ssa.Block) bool {
	if !cleancfg.Absorbs(b) {
		return false
	}
	next := b.Succs[0].Block
	p.foldPhis(next)
	cleancfg.Absorb(p.ed, b)
	return true
}

// manyEdges is where a rule stops going over the edges of a block again and again.
const manyEdges = 64

// bypass sends the edges into a block that has only phis and a br straight to its successor.
func (p *Pass) bypass(b *ssa.Block) (changed bool) {
	to := b.Succs[0].Block
	if b.FirstNonPhi() != b.Term() || to == b || b.AddressTaken || len(b.Preds) == 0 || !phisFeedOnly(b) {
		return false
	}
	// Loop passes want one edge into a loop, and one back.
	if p.blocks[b.ID].header || p.blocks[to.ID].header && len(b.Preds) > 1 {
		return false
	}
	// In a run of such blocks an edge would move once for each.
	if len(b.Preds) > manyEdges && to.FirstNonPhi().Op == ssa.OpBr {
		return false
	}
	for i := len(b.Preds) - 1; i >= 0; i-- {
		in := b.Preds[i]
		input := func(phi *ssa.Value) *ssa.Value {
			x := phi.Operand(int(b.Succs[0].Index))
			if x.Block == b {
				return x.Operand(i)
			}
			return x
		}
		from := in.Block.Term()
		splitsHints := b.Term().Has(ssa.MDLoop) && len(b.Preds) > 1
		if !cleancfg.CanRedirect(in.Block) || splitsHints || p.mixesLoops(in.Block, b) || !p.canEnter(in.Block, to, input) {
			continue
		}
		p.ed.MoveLoopHints(b.Term(), from)
		p.ed.Func.Redirect(in.Block, int(in.Index), to, input)
		p.blocks[in.Block.ID].settled, p.blocks[to.ID].settled, changed = false, false, true
	}
	if changed {
		for phi := range b.Phis() {
			p.ed.HideFromDebugInfo(phi)
		}
	}
	return changed
}

// phisFeedOnly reports whether all uses of b's phis are those of phis on its one edge out.
func phisFeedOnly(b *ssa.Block) bool {
	for phi := range b.Phis() {
		for u := range phi.Uses() {
			if u.User().Op != ssa.OpPhi || u.Block() != b {
				return false
			}
		}
	}
	return true
}

// canEnter reports whether a block may get another edge to one whose phis get some inputs from it.
// A phi cannot tell two edges from one block apart.
func (p *Pass) canEnter(from, to *ssa.Block, input func(phi *ssa.Value) *ssa.Value) bool {
	if to.First().Op != ssa.OpPhi {
		return true
	}
	other := p.edgeBetween(from, to)
	for phi := range to.Phis() {
		x := input(phi)
		if other >= 0 && phi.Operand(other) != x || x.Const != nil && x.Const.Traps {
			return false
		}
	}
	return true
}

// edgeBetween returns the index among to.Preds of an edge from a block, or -1.
func (p *Pass) edgeBetween(from, to *ssa.Block) int {
	last := &p.blocks[to.ID].lastIn // the arms of a large switch all ask for the same edge
	if last.Block == from && int(last.Index) < len(from.Succs) && from.Succs[last.Index].Block == to {
		return int(from.Succs[last.Index].Index)
	}
	found := -1
	for i := 0; found < 0 && i < min(len(from.Succs), len(to.Preds)); i++ {
		if from.Succs[i].Block == to {
			found = int(from.Succs[i].Index)
		} else if to.Preds[i].Block == from {
			found = i
		}
	}
	if found >= 0 {
		*last = to.Preds[found]
	}
	return found
}

// leadsToHeader reports whether one of a block's edges leads to the header of a loop.
func (p *Pass) leadsToHeader(b *ssa.Block) bool {
	return slices.ContainsFunc(b.Succs, func(out ssa.Edge) bool { return p.blocks[out.Block.ID].header })
}

// mixesLoops reports whether hints would come to stand on a branch that closes two loops, if one block took over the edges of another.
func (p *Pass) mixesLoops(b, other *ssa.Block) bool {
	hinted := b.Term().Has(ssa.MDLoop) || other.Term().Has(ssa.MDLoop)
	mayClose := func(b *ssa.Block) bool { return b.Term().Has(ssa.MDLoop) || p.leadsToHeader(b) }
	return hinted && mayClose(b) && mayClose(other)
}
