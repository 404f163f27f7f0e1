package sroa

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// slot is an alloca with all that is done to it.
type slot struct {
	alloca *ssa.Value
	sizes  ssa.PerLayout
	// accesses are the loads and stores, and transfers the memsets, memcpys and memmoves.
	accesses, transfers []slice
	markers             []*ssa.Value // of its lifetime
	// merges are the phis and selects that may point into it.
	merges []*ssa.Value
	// compound has what must be taken apart first: accesses of small aggregates, and copies within the slot.
	compound []*ssa.Value

	// layoutDependent is set if the place of some access differs among the data layouts that the module may have.
	layoutDependent bool
	// copiedIn is set if a memcpy writes to it, and filled if a memset does with a byte that may not be 0.
	copiedIn, filled bool
	// partlyMarked is set if some lifetime marker is not for all of it.
	partlyMarked bool
}

// slice is the bytes of a slot that one instruction reads or writes.
type slice struct {
	inst   *ssa.Value
	writes bool
	// start and end hold under the first candidate layout.
	start, end int64
	starts     ssa.PerLayout
}

// collect fills p.slot. It returns an instruction that keeps the slot from being split, or nil.
func (p *Pass) collect(alloca *ssa.Value) (obstacle *ssa.Value) {
	sizes, known := alloca.SlotSizes()
	if !known {
		return alloca
	}
	s := &p.slot
	*s = slot{
		alloca: alloca, sizes: sizes, accesses: s.accesses[:0], transfers: s.transfers[:0],
		markers: s.markers[:0], merges: s.merges[:0], compound: s.compound[:0],
	}
	p.offsets = slab.Extended(p.offsets, p.ed.NumValues())
	p.offsets[alloca.ID] = ssa.PerLayout{}
	for u := range p.walker.Uses(alloca, pointer.Offsets|pointer.ChangesSpace) {
		p.budget--
		if !p.follow(u, p.offsets[u.Value().ID]) {
			return u.User()
		}
	}
	return nil
}

// follow notes one use of an address in the slot, and reports whether it is understood.
func (p *Pass) follow(u pointer.Use, offsets ssa.PerLayout) bool {
	s := &p.slot
	switch v := u.User(); {
	case u.Has(pointer.Offsets | pointer.ChangesSpace):
		step, known := linear.ConstantOffsets(v)
		for i := range offsets {
			p.offsets[v.ID][i] = offsets[i] + step[i]
		}
		return known || u.Has(pointer.ChangesSpace) || !v.IsUsed()
	case u.Has(pointer.Merges):
		s.merges = append(s.merges, v)
	case u.Has(pointer.Hints): // a bundle that speaks of the address goes with it
	case u.Has(pointer.Marks):
		size, stated := v.Operand(1).Int()
		s.partlyMarked = s.partlyMarked || offsets != ssa.PerLayout{} || stated && size < uint64(s.sizes[0])
		s.markers = append(s.markers, v)
	case u.Has(pointer.Transfers):
		return s.addTransfer(v, u.Has(pointer.Writes), offsets)
	case (v.Op == ssa.OpLoad || v.Op == ssa.OpStore) && !u.Has(pointer.Odd):
		return s.addAccess(v, offsets)
	default:
		return v.Op.IsPure() && !v.IsUsed()
	}
	return true
}

// holds reports whether some bytes lie in the slot. Any other access is undefined, and is left as it is.
func (s *slot) holds(offsets, sizes ssa.PerLayout) bool {
	for i := range offsets {
		if offsets[i] < 0 || sizes[i] < 0 || offsets[i]+sizes[i] > s.sizes[i] {
			return false
		}
	}
	return true
}

func (s *slot) addAccess(v *ssa.Value, offsets ssa.PerLayout) bool {
	t := v.AccessType()
	if !s.holds(offsets, t.Sizes()) {
		return false
	}
	// A piece may start anywhere. An atomic access that lost its alignment in one would become a call of libatomic.
	if v.Ordering != ssa.NotAtomic && offsets.Agreed() != 0 {
		return false
	}
	if !v.Volatile && isSmallAggregate(t) {
		s.compound = append(s.compound, v)
		return true
	}
	s.layoutDependent = s.layoutDependent || offsets.Agreed() < 0 || t.Size < 0
	s.accesses = append(s.accesses, slice{v, v.Op == ssa.OpStore, offsets[0], offsets[0] + t.Sizes()[0], offsets})
	return t.Sizes()[0] > 0
}

// maxMove bounds the bytes of a copy within one slot.
const maxMove = 64

func (s *slot) addTransfer(v *ssa.Value, writes bool, offsets ssa.PerLayout) bool {
	size, known := v.Length()
	if !known || v.Volatile || offsets.Agreed() < 0 || !s.holds(offsets, ssa.PerLayout{size, size, size}) {
		return false
	}
	if v.Is(ssa.IntrinsicMemSet) {
		s.filled = s.filled || !v.Operand(2).IsZero()
	} else if writes {
		s.copiedIn = true
		if v.Operand(2).Base() == s.alloca {
			s.compound = append(s.compound, v)
			return size <= maxMove
		}
	}
	if v.Is(ssa.IntrinsicMemCopy) && (!isPlainAddress(v.Operand(1)) || !isPlainAddress(v.Operand(2))) {
		return false
	}
	s.transfers = append(s.transfers, slice{v, writes, offsets[0], offsets[0] + size, offsets})
	return true
}

// isPlainAddress reports whether [ssa.Value.Base] sees all the way to where a pointer comes from.
func isPlainAddress(v *ssa.Value) bool {
	base := v.Base()
	return base.Base() == base && base.Op != ssa.OpGEP
}
