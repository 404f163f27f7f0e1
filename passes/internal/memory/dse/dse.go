// Package dse deletes the stores that nothing can read.
//
//	store i32 1, ptr %p
//	store i32 2, ptr %p             store i32 2, ptr %p
//
// From each store, memset and memcpy it follows every path, with the set of bytes that still hold what was
// written (live.go). A byte is live if on some path it may be read, or a caller may see it, before it is overwritten or its
// object dies. A write with no live byte goes, and a memset or memcpy loses its dead ends.
//
// It also deletes a write of what MemorySSA shows to be there already, and an allocation that is only written and freed.
package dse

import (
	"math/bits"
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
	"github.com/llopt/llopt/passes/edit"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed                  *edit.Editor
	search              search
	writes, allocations []*ssa.Value
	checks              []*ssa.Value
	walker              pointer.Walker
}

// Run deletes the dead stores of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	if ed.CallsReturnsTwice { // a longjmp makes paths that the graph does not show
		return
	}
	p.ed, p.writes, p.allocations = ed, p.writes[:0], p.allocations[:0]
	p.search.budget = baseBudget + budgetPerValue*ed.NumValues()
	fills := false
	for v := range ed.Instructions() {
		switch {
		case isPlainWrite(v):
			p.writes = append(p.writes, v)
			fills = fills || v.Is(ssa.IntrinsicMemSet)
		case v.Call != nil && v.Allocates():
			p.allocations = append(p.allocations, v)
			fills = fills || v.Call.Attrs.Has(ssa.AttrAllocZeroed)
		}
	}
	if fills {
		for _, v := range p.writes {
			p.removeIfZeroed(v)
		}
	}
	// Going backwards, a copy that is dead no longer keeps its source alive.
	for _, v := range slices.Backward(p.writes) {
		if v.Block != nil && ed.Dom().Has(v.Block) {
			p.removeIfDead(v)
		}
	}
	for _, v := range slices.Backward(p.allocations) {
		p.removeIfUnread(v)
	}
}

func isPlainWrite(v *ssa.Value) bool {
	return v.Op == ssa.OpStore && v.IsSimple() || v.Op == ssa.OpCall && v.Call.Intrinsic.IsTransfer() && !v.Volatile && !v.Call.Bundled
}

// written returns the value that a store or a memset writes, or the pointer that a memcpy reads.
func written(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpStore {
		return v.Operand(0)
	}
	return v.Operand(2)
}

func (p *Pass) remove(v *ssa.Value, why string, about ...*ssa.Value) {
	p.ed.Removal(v, why, about...)
	first, second := v.Operand(1), written(v)
	p.ed.Remove(v)
	p.ed.RemoveUnused(first, "")
	p.ed.RemoveUnused(second, "")
}

// removeIfZeroed deletes a write of zeros to bytes that a memset or an allocator has cleared.
func (p *Pass) removeIfZeroed(v *ssa.Value) {
	if v.Block == nil || v.Is(ssa.IntrinsicMemCopy) || !written(v).IsZero() || !p.ed.Dom().Has(v.Block) {
		return
	}
	memory := p.ed.Memory()
	earlier, loc := memory.ClobberAbove(memory.Of(v)).Inst, memory.Alias.Of(v)
	if earlier == nil || loc.Size <= 0 || earlier.Has(ssa.MDTBAA) {
		return
	}
	piece, ok := coerce.Provides(p.ed.Func, memory.Alias, earlier, loc)
	if ok && piece.Kind == coerce.Filled && piece.Size == loc.Size && piece.Value.IsZero() {
		p.remove(v, "%s left zeros there", earlier)
	}
}

func (p *Pass) removeIfDead(v *ssa.Value) {
	if x := written(v); (x.IsConst(ssa.ConstUndef) || x.IsConst(ssa.ConstPoison)) && !p.ed.Attrs.Has(ssa.AttrSanitized) {
		p.remove(v, "it writes an undefined value")
		return
	}
	s := &p.search
	switch live := s.liveBytes(p.ed, v); {
	case live == 0:
		p.remove(v, "nothing reads what it writes")
	case live != s.all:
		start := int64(bits.TrailingZeros64(uint64(live))) * s.grain
		end := int64(bits.Len64(uint64(live))) * s.grain
		p.shorten(v, start, min(end, s.loc.Size))
	}
}

// shorten makes a memset or a memcpy write only the bytes from start to end, or a few more where that takes no more moves.
func (p *Pass) shorten(v *ssa.Value, start, end int64) {
	const word, widestMove = 8, 16
	size, _ := v.Length()
	start &^= word - 1
	end = min((end+word-1)&^(word-1), size)
	moves := func(bytes int64) int64 { return (bytes + widestMove - 1) / widestMove }
	isCheaper := moves(end-start) != moves(size) || end-start == word && size != word
	if !isCheaper {
		return
	}
	b, from, fromAlign := p.ed.Before(v), v.Operand(2), int64(0)
	if v.Is(ssa.IntrinsicMemCopy) {
		from, fromAlign = b.Offset(ssa.FlagsForwards, from, start), ssa.AlignAt(v.ArgAlign(2), start)
	}
	b.Transfer(v, b.Offset(ssa.FlagsForwards, v.Operand(1), start), ssa.AlignAt(v.ArgAlign(1), start), from, fromAlign, end-start)
	p.ed.Remarkf(v, "call shortened: nothing reads some of what it writes")
	p.ed.Remove(v)
}
