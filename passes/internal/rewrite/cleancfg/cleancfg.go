// Package cleancfg tidies the control flow graph without making any instruction but a br.
//
//	br i1 %c, label %l, label %r
//	l: br label %join
//	r: br label %join
//	join: ret void                  ret void
//
// It deletes the blocks that cannot be reached, folds the branches whose ways all do the same, sends
// edges past a block that only branches on a phi, and joins each block to a successor that only it leads to.
package cleancfg

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/dce"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed     *edit.Editor
	dom    *cfg.Tree
	dce    dce.Pass
	marks  []bool
	blocks []*ssa.Block
}

// maxSweeps bounds how often folding branches and deleting dead code feed each other.
const maxSweeps = 8

// Run tidies the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed = ed
	ed.RemoveUnreachable()
	p.threadAll()
	ed.RemoveUnreachable()
	for i := 0; p.mergeBlocks() && i < maxSweeps; i++ {
		p.dce.Run(ed)
	}
}

// mergeBlocks folds the branches whose ways all do the same, and joins each block to a
// successor that only it leads to. It reports whether it folded a branch. All blocks must be reachable.
func (p *Pass) mergeBlocks() (folded bool) {
	folded = p.foldIdleBranches()
	if folded {
		p.ed.RemoveUnreachable()
	}
	// Starting only at the head of a chain moves each instruction once.
	for b := range p.ed.Blocks() {
		if len(b.Preds) == 1 && Absorbs(b.Preds[0].Block) {
			continue
		}
		for Absorbs(b) {
			Absorb(p.ed, b)
		}
	}
	return folded
}

// foldIdleBranches folds the branches whose ways all do the same. Where that empties a block it looks
// at the branches above again, so a nest of any depth goes at once.
func (p *Pass) foldIdleBranches() (folded bool) {
	queued, queue := slab.Zeroed(p.marks, p.ed.NumBlocks()), p.blocks[:0]
	enqueue := func(b *ssa.Block) {
		if op := b.Term().Op; !queued[b.ID] && (op == ssa.OpCondBr || op == ssa.OpSwitch) {
			queued[b.ID] = true
			queue = append(queue, b)
		}
	}
	for b := range p.ed.Blocks() {
		enqueue(b)
	}
	for i := 0; i < len(queue); i++ {
		b := queue[i]
		queued[b.ID] = false
		if !allWaysAlike(b) {
			continue
		}
		p.foldBranch(b)
		folded = true
		for hops := 0; hops < maxHops && forwards(b) && len(b.Preds) == 1; hops++ {
			b = b.Preds[0].Block
			enqueue(b)
		}
	}
	p.marks, p.blocks = queued, queue
	return folded
}

// foldBranch makes b take its first way, and clears away the condition and the blocks that only branched on.
func (p *Pass) foldBranch(b *ssa.Block) {
	p.ed.Remarkf(b.Term(), "branch folded: all its ways do the same")
	condition, others := b.Term().Operand(0), slices.Clone(b.Succs[1:])
	p.ed.Jump(b, 0)
	p.ed.RemoveUnused(condition, "nothing needs it")
	for _, way := range others {
		for dead := way.Block; dead.Term() != nil && len(dead.Preds) == 0 && forwards(dead) && !dead.AddressTaken; {
			next := dead.Succs[0].Block
			p.ed.Remarkf(dead.Label(), "block removed: it cannot be reached")
			p.ed.RemoveBlocks([]*ssa.Block{dead})
			dead = next
		}
	}
	for b.Succs[0].Block.FirstNonPhi().Op == ssa.OpBr && Absorbs(b) {
		Absorb(p.ed, b)
	}
}

// forwards reports whether b does nothing but branch on.
func forwards(b *ssa.Block) bool { return b.First().Op == ssa.OpBr }

// Absorb joins b with its successor, given that [Absorbs] holds.
func Absorb(ed *edit.Editor, b *ssa.Block) {
	next := b.Succs[0].Block
	for phi := range next.Phis() {
		ed.Removal(phi, "it is always %s", phi.Operand(0))
		ed.ReplaceUses(phi, phi.Operand(0))
		ed.Remove(phi)
	}
	ed.Remarkf(next.Label(), "block joined to %s, which alone leads to it", b.Label())
	ed.MergeSuccessor(b)
}

// Absorbs reports whether b can be joined with its successor. A convergence.loop must stay first
// in its block, and a phi stays if no constant may take its place.
func Absorbs(b *ssa.Block) bool {
	if b.Term().Op != ssa.OpBr {
		return false
	}
	next := b.Succs[0].Block
	if len(next.Preds) != 1 || next == b || next.AddressTaken {
		return false
	}
	for v := range next.Instructions() {
		if v.Is(ssa.IntrinsicConvergenceLoop) || v.Op == ssa.OpPhi && v.Operand(0).Const != nil && !v.Type.HasConstants() {
			return false
		}
	}
	return true
}

// maxHops bounds the blocks that only branch on which an edge is followed through.
const maxHops = 4

// Landing follows an edge through blocks that only branch on.
func Landing(e ssa.Edge) ssa.Edge {
	for hops := 0; hops < maxHops && forwards(e.Block); hops++ {
		e = e.Block.Succs[0]
	}
	return e
}

// allWaysAlike reports whether all of b's edges lead to one block and give its phis the same values.
func allWaysAlike(b *ssa.Block) bool {
	first := Landing(b.Succs[0])
	return !slices.ContainsFunc(b.Succs[1:], func(e ssa.Edge) bool { return !phis.LeadAlike(first, Landing(e)) })
}

// CanRedirect reports whether the edges out of a block may be led elsewhere. Those of an indirectbr, a callbr or a funclet may not.
func CanRedirect(from *ssa.Block) bool {
	op := from.Term().Op
	return op.IsBranch() || op == ssa.OpInvoke
}

// HasBackEdge reports whether a back edge leads to a block: it is the header of a loop, or an entry of an irreducible cycle.
func HasBackEdge(dom *cfg.Tree, b *ssa.Block) bool {
	return slices.ContainsFunc(b.Preds, func(in ssa.Edge) bool { return dom.LeadsBack(in.Block, b) })
}

// FoldBranch makes a block whose condition is a constant jump to where that leads.
func FoldBranch(ed *edit.Editor, b *ssa.Block) {
	if op := b.Term().Op; op != ssa.OpCondBr && op != ssa.OpSwitch {
		return
	}
	if way := b.Way(b.Term().Operand(0)); way >= 0 {
		ed.Jump(b, way)
	}
}
