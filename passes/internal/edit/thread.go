package edit

import (
	"slices"

	"github.com/llopt/llopt/llirext"
)

// maxThreaded bounds the edges into and out of a block that is threaded.
const maxThreaded = 64

// Thread folds a branch edge by edge: where a block does nothing but branch on a phi, each edge
// that brings a constant goes straight to where that leads. It reports whether any did.
func (e *Editor) Thread() (threaded bool) {
	forks := e.blocks[:0]
	for b := range e.F.Blocks() {
		// Passing by the header of a loop would give the loop a second entry.
		if onlyBranchesOnPhi(b) && !slices.ContainsFunc(b.Preds, func(in llirext.Edge) bool { return e.Dom().LeadsBack(in.Block, b) }) {
			forks = append(forks, b)
		}
	}
	for _, b := range forks {
		for i := len(b.Preds) - 1; i >= 0 && onlyBranchesOnPhi(b); i-- {
			threaded = e.thread(b, i) || threaded
		}
	}
	e.blocks = forks
	return threaded
}

// onlyBranchesOnPhi reports whether b has only phis and a branch on one, and no block after it
// needs them, other than in a phi of its own.
func onlyBranchesOnPhi(b *llirext.Block) bool {
	term := b.Term()
	if term.Op != llirext.OpCondBr && term.Op != llirext.OpSwitch || term.Operand(0).Op != llirext.OpPhi || term.Operand(0).Block != b ||
		term.Prev().Op != llirext.OpPhi || len(b.Preds)+len(b.Succs) > maxThreaded {
		return false
	}
	for phi := range b.Phis() {
		for u := range phi.Uses() {
			if user := u.User(); user != term && (user.Op != llirext.OpPhi || !slices.ContainsFunc(b.Succs, func(out llirext.Edge) bool {
				return out.Block == user.Block && u.Is(int(out.Index))
			})) {
				return false
			}
		}
	}
	return true
}

func (e *Editor) thread(b *llirext.Block, i int) bool {
	in, out := b.Preds[i], b.Taken(b.Term().Operand(0).Operand(i))
	// A new back edge would lack the loop's hints. The tree is out of date, but its order still tells those.
	if out.Block == nil || in.Block.Term().Op > llirext.OpSwitch || e.dom.LeadsBack(b, out.Block) {
		return false
	}
	// A phi cannot tell two edges from one block apart.
	if out.Block.First().Op == llirext.OpPhi && slices.ContainsFunc(in.Block.Succs, func(other llirext.Edge) bool { return other.Block == out.Block }) {
		return false
	}
	e.Remarkf(b.Term(), "branch folded for the way from %s, which always goes on to %s", in.Block.Label(), out.Block.Label())
	e.F.Redirect(in.Block, int(in.Index), out.Block, func(phi *llirext.Value) *llirext.Value {
		x := phi.Operand(int(out.Index))
		if x.Block == b {
			return x.Operand(i)
		}
		return x
	})
	for phi := range b.Phis() {
		e.F.HideFromDebugInfo(phi)
	}
	e.Openings++
	return true
}
