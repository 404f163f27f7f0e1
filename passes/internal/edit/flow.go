package edit

import (
	"slices"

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
	folded = e.foldIdleBranches()
	if folded {
		e.RemoveUnreachable()
	}
	// Starting only at the head of a chain moves each instruction once.
	for b := range e.F.Blocks() {
		if len(b.Preds) == 1 && absorbs(b.Preds[0].Block) {
			continue
		}
		for absorbs(b) {
			e.absorb(b)
		}
	}
	return folded
}

// foldIdleBranches folds the branches whose ways all do the same. Where that empties a block it looks
// at the branches above again, so a nest of any depth goes at once.
func (e *Editor) foldIdleBranches() (folded bool) {
	queued, queue := slab.Zeroed(e.marks, e.F.NumBlocks()), e.blocks[:0]
	enqueue := func(b *llirext.Block) {
		if op := b.Term().Op; !queued[b.ID] && (op == llirext.OpCondBr || op == llirext.OpSwitch) {
			queued[b.ID] = true
			queue = append(queue, b)
		}
	}
	for b := range e.F.Blocks() {
		enqueue(b)
	}
	for i := 0; i < len(queue); i++ {
		b := queue[i]
		queued[b.ID] = false
		if !allWaysAlike(b) {
			continue
		}
		e.foldBranch(b)
		folded = true
		for hops := 0; hops < maxHops && forwards(b) && len(b.Preds) == 1; hops++ {
			b = b.Preds[0].Block
			enqueue(b)
		}
	}
	e.marks, e.blocks = queued, queue
	return folded
}

// foldBranch makes b take its first way, and clears away the condition and the blocks that only branched on.
func (e *Editor) foldBranch(b *llirext.Block) {
	e.Remarkf(b.Term(), "branch folded: all its ways do the same")
	condition, others := b.Term().Operand(0), slices.Clone(b.Succs[1:])
	e.F.Jump(b, 0)
	e.removeUnused(condition, "nothing needs it")
	for _, way := range others {
		for dead := way.Block; dead.Term() != nil && len(dead.Preds) == 0 && forwards(dead) && !dead.AddressTaken; {
			next := dead.Succs[0].Block
			e.Remarkf(dead.Label(), "block removed: it cannot be reached")
			e.F.RemoveBlocks([]*llirext.Block{dead})
			dead = next
		}
	}
	for b.Succs[0].Block.FirstNonPhi().Op == llirext.OpBr && absorbs(b) {
		e.absorb(b)
	}
}

// forwards reports whether b does nothing but branch on.
func forwards(b *llirext.Block) bool { return b.First().Op == llirext.OpBr }

func (e *Editor) absorb(b *llirext.Block) {
	next := b.Succs[0].Block
	for phi := range next.Phis() {
		e.Removal(phi, "it is always %s", phi.Operand(0))
		e.F.ReplaceUses(phi, phi.Operand(0))
		e.F.Remove(phi)
	}
	e.Remarkf(next.Label(), "block joined to %s, which alone leads to it", b.Label())
	e.F.MergeSuccessor(b)
}

// absorbs reports whether b can be joined with its successor. A convergence.loop must stay first
// in its block, and a phi stays if no constant may take its place.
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

// maxHops bounds the blocks that only branch on which an edge is followed through.
const maxHops = 4

// landing follows an edge through blocks that only branch on.
func landing(e llirext.Edge) llirext.Edge {
	for hops := 0; hops < maxHops && forwards(e.Block); hops++ {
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
