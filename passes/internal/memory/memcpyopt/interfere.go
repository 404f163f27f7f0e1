package memcpyopt

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
	"github.com/llopt/llopt/passes/internal/analysis/onward"
)

// What may hold at some point, if the slot and the replacement were one.
const (
	// slotSet: the slot has a value.
	slotSet onward.Facts = 1 << iota
	// slotLost: a write to the replacement has destroyed that value.
	slotLost
	// replacementLost: a write to the slot has destroyed the replacement's value.
	replacementLost

	slotFacts = slotSet | slotLost
)

// neverInterfere follows every path from each write of the slot, and reports whether none reads a value that was lost.
func (m *merger) neverInterfere() bool {
	m.lastRead = 0
	for _, a := range m.slot.accesses {
		if !m.dom.Has(a.inst.Block) {
			return false
		}
		if a.how&ssa.Ref != 0 {
			m.lastRead = max(m.lastRead, m.dom.Position(a.inst.Block))
		}
	}
	m.walker.Start(m.ed.Func, mergeBudget)
	apart := !slices.ContainsFunc(m.slot.accesses, func(a access) bool {
		return (a.how&ssa.Mod != 0 || m.slot.escapes) && !m.walker.Walk(a.inst, 0, m)
	})
	apart = apart && !slices.ContainsFunc(m.slot.markers, func(v *ssa.Value) bool {
		return m.mayRevive(v) && !m.walker.Walk(v.Next(), slotSet, m)
	})
	m.budget -= mergeBudget - m.walker.Budget
	return apart
}

// Enter forgets the slot once no read of it can follow. It fails if the replacement's value is lost when its address is computed anew.
func (m *merger) Enter(b *ssa.Block, facts onward.Facts) (onward.Facts, bool) {
	if !m.slot.escapes && min(m.dom.Position(b), m.dom.Floor(b)) > m.lastRead {
		facts &^= slotFacts
	}
	for part := range m.replacementLoc.Parts {
		if part.Block == b {
			if facts&slotSet != 0 {
				facts |= slotLost
			}
			return facts, facts&replacementLost == 0
		}
	}
	return facts, true
}

func (m *merger) Step(v *ssa.Value, facts onward.Facts) (onward.Facts, bool) {
	if v.IsLifetimeMarker() {
		if m.aa.Discards(v, m.slotLoc.Object) {
			return facts &^ slotFacts, true
		}
		if slices.Contains(m.slot.markers, v) {
			return facts, true
		}
		if slices.Contains(m.replacement.markers, v) { // it will go if it is in the way
			if m.aa.Discards(v, m.replacementLoc.Object) {
				facts &^= replacementLost
			}
			return facts, true
		}
	}
	own := m.slot.find(v)
	if own != nil && m.joins(v) {
		lost := replacementLost
		if own.how == ssa.Ref {
			lost = slotLost
		}
		return slotSet, facts&lost == 0
	}
	if own == nil {
		if m.slot.escapes && facts&slotSet != 0 && v.Op != ssa.OpRet && m.aa.MayAccess(v, &m.slotLoc) {
			return 0, false
		}
		return m.stepReplacement(v, facts)
	}
	return m.stepSlot(own, facts)
}

// joins reports whether an instruction copies all of the slot to the replacement, or back.
func (m *merger) joins(v *ssa.Value) bool {
	if !isPlainCopy(v) || m.aa.Of(v).Size != m.replacementLoc.Size {
		return false
	}
	to, from := m.aa.Address(v.Operand(dst)), m.aa.Address(v.Operand(src))
	slot, replacement := m.slotLoc.Address, m.replacementLoc.Address
	return to == slot && from == replacement || to == replacement && from == slot
}

// stepSlot follows an instruction that accesses the slot.
func (m *merger) stepSlot(a *access, facts onward.Facts) (onward.Facts, bool) {
	v, how := a.inst, a.how
	if m.slot.escapes && v.Call != nil {
		how |= m.byOtherNames(v)
	}
	if how&ssa.Ref != 0 && facts&slotLost != 0 {
		return 0, false
	}
	if how&ssa.Mod == 0 {
		if !a.byValue && !m.ed.Motion().MovesDown(m.replacementRead(), v) {
			return 0, false
		}
		return m.stepReplacement(v, facts)
	}
	if !m.ed.Motion().MovesUp(m.replacementWrite(), v) {
		return 0, false
	}
	if covers(m.aa.Overwrites(v), &m.slotLoc) {
		facts &^= slotLost
	}
	return facts | slotSet | replacementLost, true
}

// stepReplacement follows what an instruction does to the replacement.
func (m *merger) stepReplacement(v *ssa.Value, facts onward.Facts) (onward.Facts, bool) {
	if facts&replacementLost != 0 {
		if m.ed.Motion().Exposes(m.replacementWrite(), v) || m.aa.MayRead(v, &m.replacementLoc) {
			return 0, false
		}
		if covers(m.aa.Overwrites(v), &m.replacementLoc) {
			facts &^= replacementLost
		}
	}
	if facts&slotSet != 0 && !m.ed.Motion().MovesDown(m.replacementRead(), v) {
		facts |= slotLost
	}
	return facts, true
}

// replacementRead is a read of the replacement, which a merge moves down to the reads of the slot.
func (m *merger) replacementRead() motion.Access { return motion.Access{Loc: &m.replacementLoc} }

// replacementWrite is a write to the replacement, which a merge moves up to the writes of the slot.
func (m *merger) replacementWrite() motion.Access {
	return motion.Access{Loc: &m.replacementLoc, Writes: true, Owned: m.replacementIsOwn}
}

// covers reports whether one location, which may be nil, is sure to include another.
func covers(outer, inner *alias.Location) bool {
	if outer == nil || !outer.SameRoot(inner.Address) {
		return false
	}
	gap := inner.Plus(-outer.Offset).Offset
	return gap >= 0 && gap <= outer.Size-inner.Size
}

// byOtherNames returns how a call may access a slot whose address has escaped, whichever arguments plainly point to it.
func (m *merger) byOtherNames(call *ssa.Value) (how ssa.ModRef) {
	if call.Call.Intrinsic == ssa.NotIntrinsic {
		return ssa.Ref | ssa.Mod
	}
	if m.aa.MayRead(call, &m.slotLoc) {
		how |= ssa.Ref
	}
	if m.aa.MayWrite(call, &m.slotLoc) {
		how |= ssa.Mod
	}
	return how
}

// mayRevive reports whether a marker may start a second life of the slot, in which an address that escaped in the first still works.
func (m *merger) mayRevive(marker *ssa.Value) bool {
	isOtherStart := func(v *ssa.Value) bool { return v != marker && v.Is(ssa.IntrinsicLifetimeStart) }
	return m.slot.escapes && marker.Is(ssa.IntrinsicLifetimeStart) && m.dom.Has(marker.Block) &&
		(m.dom.MayRepeat(marker.Block) || slices.ContainsFunc(m.slot.markers, isOtherStart))
}
