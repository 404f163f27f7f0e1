// Package sroa splits stack slots by the byte ranges that are used, and turns the pieces into SSA values.
//
//	%s = alloca { i32, i32 }
//	call void @llvm.memcpy(%s, %p, 8)
//	%f = getelementptr i8, ptr %s, i64 4        %f = getelementptr i8, ptr %p, i64 4
//	%v = load i32, ptr %f                       %v = load i32, ptr %f
//
// A slot qualifies if every use of it is an access at a constant offset (uses.go). It is cut into pieces,
// each with a type or else left in memory (partition.go). Each piece gets a slot of its own, and every
// access is rewritten piece by piece (rewrite.go). Then mem2reg promotes the pieces that have a type.
//
// Splitting a copy gives typed accesses to the slot at its other end, which is then looked at again. So
// types and cuts flow along copies, and bytes that no load or store ever names are never given a guessed type.
package sroa

import (
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/mem2reg"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed       *edit.Editor
	promoter mem2reg.Pass
	coerce   coerce.Builder

	queue  []*ssa.Value
	queued []bool // by value ID
	budget int    // of uses to look at and pieces to make
	// variables has the debug variables of each slot. It is nil until a slot is split.
	variables map[*ssa.Value][]*ssa.DebugVariable

	slot    slot
	pieces  []piece
	edges   []int64 // where transfers start and end, in order
	parts   []coerce.Piece
	walker  pointer.Walker
	offsets []ssa.PerLayout // by the ID of an address in the slot
}

const (
	// maxRounds bounds how deeply the address of one slot may be kept in another.
	maxRounds = 16
	// The budget of a function is a base, and so much for each of its values.
	baseBudget, budgetPerValue = 20_000, 40
)

// Run splits and promotes the slots of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.budget = ed, baseBudget+budgetPerValue*ed.NumValues()
	p.promoter.Skips = isSmallAggregate
	p.promoter.Run(ed)
	for round := 0; round < maxRounds && p.splitAll(); round++ {
		p.promoter.Run(ed)
	}
}

// splitAll looks at every slot, and reports whether it changed any.
func (p *Pass) splitAll() bool {
	p.queue = p.queue[:0]
	for v := range p.ed.Instructions() {
		if v.Op == ssa.OpAlloca {
			p.queue = append(p.queue, v)
		}
	}
	if len(p.queue) == 0 {
		return false
	}
	p.queued, p.variables = slab.Zeroed(p.queued, p.ed.NumValues()), nil
	for _, v := range p.queue {
		p.queued[v.ID] = true
	}
	p.coerce.Reset(p.ed)
	p.coerce.Leader = func(v *ssa.Value) *ssa.Value { return v }
	edits := p.ed.Edits.All
	for i := 0; i < len(p.queue) && p.budget > 0; i++ {
		alloca := p.queue[i]
		p.queued[alloca.ID] = false
		if alloca.Block != nil {
			p.visit(alloca)
		}
	}
	return p.ed.Edits.All != edits
}

// revisit queues the slot that a pointer is into, if there is one.
func (p *Pass) revisit(pointer *ssa.Value) {
	alloca := pointer.Base()
	if alloca.Op != ssa.OpAlloca {
		return
	}
	p.queued = slab.Extended(p.queued, p.ed.NumValues())
	if !p.queued[alloca.ID] {
		p.queued[alloca.ID] = true
		p.queue = append(p.queue, alloca)
	}
}

func (p *Pass) visit(alloca *ssa.Value) {
	if alloca.IsSpecialSlot() {
		return
	}
	if t := mem2reg.Holds(alloca); t != nil && !isSmallAggregate(t) && alloca.Block == p.ed.Entry() {
		return
	}
	if obstacle := p.collect(alloca); obstacle != nil {
		if !p.replaceByConstant(alloca) {
			p.ed.Kept(alloca, "%s needs it in memory", obstacle)
		}
		return
	}
	switch s := &p.slot; {
	case len(s.merges) > 0:
		p.speculate()
	case len(s.compound) > 0:
		p.unpack()
	case p.partition():
		p.rewrite()
	}
}
