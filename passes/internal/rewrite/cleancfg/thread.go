package cleancfg

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// maxThreaded bounds the edges into and out of a block that is threaded.
const maxThreaded = 64

// threadAll folds a branch edge by edge: where a block does nothing but branch on a phi, each edge
// that brings a constant goes straight to where that leads.
func (p *Pass) threadAll() {
	forks := p.blocks[:0]
	for b := range p.ed.Blocks() {
		if !onlyBranchesOnPhi(b) {
			continue
		}
		p.dom = p.ed.Dom()
		// Passing by the header of a loop would give the loop a second entry.
		if !HasBackEdge(p.dom, b) {
			forks = append(forks, b)
		}
	}
	for _, b := range forks {
		for i := len(b.Preds) - 1; i >= 0 && onlyBranchesOnPhi(b); i-- {
			p.thread(b, i)
		}
	}
	p.blocks = forks
}

// onlyBranchesOnPhi reports whether b has only phis and a branch on one, and no block after it
// needs them, other than in a phi of its own.
func onlyBranchesOnPhi(b *ssa.Block) bool {
	term := b.Term()
	if term.Op != ssa.OpCondBr && term.Op != ssa.OpSwitch {
		return false
	}
	testsOwnPhi := term.Operand(0).Op == ssa.OpPhi && term.Operand(0).Block == b
	if !testsOwnPhi || term.Prev().Op != ssa.OpPhi || len(b.Preds)+len(b.Succs) > maxThreaded {
		return false
	}
	for phi := range b.Phis() {
		for u := range phi.Uses() {
			if user := u.User(); user != term && (user.Op != ssa.OpPhi || u.Block() != b) {
				return false
			}
		}
	}
	return true
}

func (p *Pass) thread(b *ssa.Block, i int) {
	in, out := b.Preds[i], b.Taken(b.Term().Operand(0).Operand(i))
	// A new back edge would lack the loop's hints. The tree is out of date, but its order still tells those.
	if out.Block == nil || !in.Block.Term().Op.IsBranch() || p.dom.LeadsBack(b, out.Block) {
		return
	}
	// A phi cannot tell two edges from one block apart.
	if out.Block.First().Op == ssa.OpPhi && slices.ContainsFunc(in.Block.Succs, func(other ssa.Edge) bool { return other.Block == out.Block }) {
		return
	}
	p.ed.Remarkf(b.Term(), "branch folded for the way from %s, which always goes on to %s", in.Block.Label(), out.Block.Label())
	p.ed.Redirect(in.Block, int(in.Index), out.Block, func(phi *ssa.Value) *ssa.Value {
		x := phi.Operand(int(out.Index))
		if x.Block == b {
			return x.Operand(i)
		}
		return x
	})
	for phi := range b.Phis() {
		p.ed.HideFromDebugInfo(phi)
	}
}
