package edit

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// RemoveUnreachable deletes the blocks that cannot be reached.
func (e *Editor) RemoveUnreachable() {
	if e.reachableAt == e.Edits.Flow {
		return
	}
	reached, stack := slab.Zeroed(e.marks, e.NumBlocks()), append(e.blocks[:0], e.Entry())
	reached[e.Entry().ID] = true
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
	for b := range e.Blocks() {
		if !reached[b.ID] && (!b.AddressTaken || b.First().Op != ssa.OpUnreachable) {
			e.Remarkf(b.Label(), "block removed: it cannot be reached")
			dead = append(dead, b)
		}
	}
	const removalsPerChange = 4
	removed := e.Edits.Removed
	e.RemoveBlocks(dead)
	e.changes += (e.Edits.Removed - removed) / removalsPerChange
	e.marks, e.blocks, e.reachableAt = reached, dead, e.Edits.Flow
}

// RemoveUnused deletes an instruction whose result is not used, and in turn the operands that this leaves without a use.
// If why is not empty, each gets a remark.
func (e *Editor) RemoveUnused(v *ssa.Value, why string) {
	work := append(e.values[:0], v)
	for len(work) > 0 {
		v, work = work[len(work)-1], work[:len(work)-1]
		if !v.IsInstruction() || v.Block == nil || v.IsUsed() || v.HasEffect() {
			continue
		}
		for i := range v.NumOperands() {
			work = append(work, v.Operand(i))
		}
		if why != "" {
			e.Removal(v, why)
		}
		e.Remove(v)
	}
	e.values = work
}

// RemoveWithUsers deletes an instruction and all that uses it, directly or not. No terminator or cycle may be among those.
func (e *Editor) RemoveWithUsers(v *ssa.Value) {
	work := append(e.values[:0], v)
	for len(work) > 0 {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.Block == nil {
			continue
		}
		for u := range v.Uses() {
			work = append(work, u.User())
		}
		e.Remove(v)
	}
	e.values = work
}
