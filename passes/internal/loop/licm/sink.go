package licm

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// sinkAll moves each computation that only one block after the loop needs to that block.
func (p *Pass) sinkAll() {
	for _, b := range slices.Backward(p.loop.Blocks) {
		for v := b.Term().Prev(); v != nil; {
			prev := v.Prev()
			if before := p.onlyNeedAfter(v); before != nil {
				p.ed.Remarkf(v, v.Op.String()+" sunk: only its last value is needed")
				p.ed.Move(v, before)
				p.ed.HideFromDebugInfo(v)
			}
			v = prev
		}
	}
}

// onlyNeedAfter returns the first instruction that needs v, if all are in one block that runs no more often than the preheader.
func (p *Pass) onlyNeedAfter(v *ssa.Value) (first *ssa.Value) {
	if !v.Op.IsPure() || v.Op == ssa.OpFreeze { // in a cycle that is no loop, a freeze could yield several values
		return nil
	}
	for u := range v.Uses() {
		at := u.User()
		if at.Op == ssa.OpPhi {
			at = u.Block().Term()
		}
		if p.loop.Contains(at.Block) || first != nil && first.Block != at.Block {
			return nil
		}
		if first == nil || at.Before(first) {
			first = at
		}
	}
	if first == nil || first.Op.IsPad() || !v.CanMove() {
		return nil
	}
	if around := p.dom.Loop(first.Block); around != nil && !around.Contains(p.preheader) {
		return nil
	}
	return first
}
