package edit

import (
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/slab"
)

// RemoveUnreachable deletes the blocks that cannot be reached.
func (e *Editor) RemoveUnreachable() {
	f := e.F
	reached, stack := slab.Zeroed(e.marks, f.NumBlocks()), append(e.blocks[:0], f.Entry())
	reached[f.Entry().ID] = true
	for len(stack) > 0 {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for i := range b.Succs {
			if to := b.Succs[i].Block; to != nil && !reached[to.ID] {
				reached[to.ID] = true
				stack = append(stack, to)
			}
		}
	}
	dead := stack
	for b := range f.Blocks() {
		if !reached[b.ID] && (!b.AddressTaken || b.First().Op != llirext.OpUnreachable) {
			e.Remarkf(b.Label(), "block removed: it cannot be reached")
			dead = append(dead, b)
		}
	}
	if e.marks, e.blocks = reached, dead; len(dead) > 0 {
		f.RemoveBlocks(dead)
	}
}

// Straighten folds the branches whose ways all do the same, and joins each block to a
// successor that only it leads to. It reports whether it folded a branch. All blocks must be reachable.
func (e *Editor) Straighten() (folded bool) {
	f := e.F
	for b := range f.Blocks() {
		if op := b.Term().Op; (op == llirext.OpCondBr || op == llirext.OpSwitch) && allWaysAlike(b) {
			e.Remarkf(b.Term(), "branch folded: all its ways do the same")
			f.Jump(b, 0)
			folded = true
		}
	}
	if folded {
		e.RemoveUnreachable()
	}
	// Starting only at the head of a chain moves each instruction once.
	for b := range f.Blocks() {
		if len(b.Preds) == 1 && absorbs(b.Preds[0].Block) {
			continue
		}
		for absorbs(b) {
			next := b.Succs[0].Block
			for phi := range next.Phis() {
				e.Removal(phi, "it is always %s", phi.Operand(0))
				f.ReplaceUses(phi, phi.Operand(0))
				f.Remove(phi)
			}
			e.Remarkf(next.Label(), "block joined to %s, which alone leads to it", b.Label())
			f.MergeSuccessor(b)
		}
	}
	return folded
}

func absorbs(b *llirext.Block) bool {
	if b.Term().Op != llirext.OpBr {
		return false
	}
	next := b.Succs[0].Block
	if len(next.Preds) != 1 || next == b || next.AddressTaken {
		return false
	}
	for v := range next.Instructions() {
		if v.Is(llirext.ConvergenceLoop) || v.Op == llirext.OpPhi && v.Operand(0).Const != nil && !v.Type.HasConstants() {
			return false
		}
	}
	return true
}

// landing follows an edge through blocks that only branch on.
func landing(e llirext.Edge) llirext.Edge {
	for hops := 0; hops < 4 && e.Block.First().Op == llirext.OpBr; hops++ {
		e = e.Block.Succs[0]
	}
	return e
}

// allWaysAlike reports whether all of b's edges lead to one block and give its phis the same values.
func allWaysAlike(b *llirext.Block) bool {
	first := landing(b.Succs[0])
	for _, e := range b.Succs[1:] {
		if e = landing(e); e.Block != first.Block {
			return false
		}
		for phi := range e.Block.Phis() {
			if phi.Operand(int(e.Index)) != phi.Operand(int(first.Index)) {
				return false
			}
		}
	}
	return true
}
