// Package onward follows every path from an instruction on, to find what becomes of some memory.
//
// A walk carries a set of facts, one to a bit, which each instruction may change. A path ends when its
// set is empty. A block is entered again only with the facts that it has not seen, so what an instruction
// does to one fact must not depend on the others.
package onward

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// Facts is a set of at most [MaxFacts] facts.
type Facts uint64

// MaxFacts is the bits of [Facts].
const MaxFacts = 64

// Visitor says what blocks and instructions do to the facts. If either method returns false, the walk fails.
type Visitor interface {
	// Enter is called at the top of a block.
	Enter(b *ssa.Block, facts Facts) (Facts, bool)
	// Step is called for each instruction that may access memory or leave the function.
	Step(v *ssa.Value, facts Facts) (Facts, bool)
}

// Walker does one search at a time. [Walker.Start] reuses its memory.
type Walker struct {
	// Budget is how many more instructions and edges may be looked at. A walk fails when it runs out.
	Budget int

	serial uint32
	seen   []visit // by block ID
	stack  []entry
}

type visit struct {
	serial uint32
	facts  Facts
}

type entry struct {
	block *ssa.Block
	facts Facts
}

// Start begins a search in a function. Its walks share the budget, and what they have seen.
func (w *Walker) Start(f *ssa.Func, budget int) {
	w.Budget, w.seen = budget, slab.Extended(w.seen, f.NumBlocks())
	w.serial++
}

// Walk follows the paths that start with an instruction, and reports whether all came to an end.
func (w *Walker) Walk(from *ssa.Value, facts Facts, visitor Visitor) bool {
	w.stack = w.stack[:0]
	ok := w.run(from, facts, visitor)
	for ok && len(w.stack) > 0 {
		next := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		facts, ok = visitor.Enter(next.block, next.facts)
		if ok && facts != 0 {
			ok = w.run(next.block.FirstNonPhi(), facts, visitor)
		}
	}
	return ok
}

// run goes from an instruction to the end of its block, and stacks the successors.
func (w *Walker) run(from *ssa.Value, facts Facts, visitor Visitor) bool {
	block := from.Block
	for v := from; v != nil; v = v.Next() {
		w.Budget--
		if w.Budget < 0 {
			return false
		}
		if v.Op.IsPure() || v.Op == ssa.OpBr || v.Op == ssa.OpCondBr {
			continue
		}
		var ok bool
		facts, ok = visitor.Step(v, facts)
		if !ok || facts == 0 {
			return ok
		}
	}
	w.Budget -= len(block.Succs)
	for i := len(block.Succs) - 1; i >= 0 && w.Budget >= 0; i-- {
		to := block.Succs[i].Block
		seen := &w.seen[to.ID]
		if seen.serial != w.serial {
			*seen = visit{serial: w.serial}
		}
		if fresh := facts &^ seen.facts; fresh != 0 {
			seen.facts |= fresh
			w.stack = append(w.stack, entry{to, fresh})
		}
	}
	return w.Budget >= 0
}
