package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
)

// sink moves what only one way of a branch needs into that way, so that the others do not compute it.
func (p *Pass) sink() {
	for _, b := range p.dom.Order() {
		if len(b.Succs) < 2 || !b.Term().Op.IsBranch() {
			continue
		}
		written := false // by what follows in the block
		for v := b.Term().Prev(); v != nil && v.Op != ssa.OpPhi; {
			previous := v.Prev()
			written = written || !p.ed.Motion().MovesDown(motion.Access{}, v)
			if to := p.onlyWayNeeding(v); to != nil && (v.Op != ssa.OpLoad || !written) {
				p.ed.Remarkf(v, "moved into the only way that needs it")
				p.ed.Move(v, to.FirstNonPhi())
				p.ed.HideFromDebugInfo(v)
			}
			v = previous
		}
	}
}

// onlyWayNeeding returns the successor of v's block, entered only from there, that leads to all of v's uses, or nil.
func (p *Pass) onlyWayNeeding(v *ssa.Value) *ssa.Block {
	if !v.Op.IsPure() && v.Op != ssa.OpLoad || !v.CanMove() {
		return nil
	}
	var way *ssa.Block
	for u := range v.Uses() {
		p.budget--
		if way == nil && u.Block() != v.Block {
			way = p.wayTo(v.Block, u.Block())
		}
		if way == nil || !p.dom.Dominates(way, u.Block()) || p.budget <= 0 {
			return nil
		}
	}
	return way
}

// wayTo returns the successor of a block that is entered only from there and dominates another block, or nil.
func (p *Pass) wayTo(from, to *ssa.Block) *ssa.Block {
	const mostWays = 8
	if len(to.Preds) == 1 && to.Preds[0].Block == from {
		return to
	}
	for _, out := range from.Succs[:min(len(from.Succs), mostWays)] {
		if len(out.Block.Preds) == 1 && p.dom.Dominates(out.Block, to) {
			return out.Block
		}
	}
	return nil
}
