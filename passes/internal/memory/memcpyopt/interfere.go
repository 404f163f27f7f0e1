package memcpyopt

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
	"github.com/llopt/llopt/passes/internal/analysis/onward"
)

// What may hold at some point, if the guest and the host were one.
const (
	// guestSet: the guest has a value.
	guestSet onward.Facts = 1 << iota
	// guestLost: a write to the host has destroyed that value.
	guestLost
	// hostLost: a write to the guest has destroyed the host's value.
	hostLost

	guestFacts = guestSet | guestLost
)

// neverInterfere follows every path from each write of the guest, and reports whether none reads a value that was lost.
func (m *merger) neverInterfere() bool {
	m.lastRead = 0
	for _, a := range m.guest.accesses {
		if !m.dom.Has(a.inst.Block) {
			return false
		}
		if a.how&ssa.Ref != 0 {
			m.lastRead = max(m.lastRead, m.dom.Position(a.inst.Block))
		}
	}
	m.walker.Start(m.ed.Func, mergeBudget)
	apart := !slices.ContainsFunc(m.guest.accesses, func(a access) bool {
		return (a.how&ssa.Mod != 0 || m.guest.escapes) && !m.walker.Walk(a.inst, 0, m)
	})
	apart = apart && !slices.ContainsFunc(m.guest.markers, func(v *ssa.Value) bool {
		return m.mayRevive(v) && !m.walker.Walk(v.Next(), guestSet, m)
	})
	m.budget -= mergeBudget - m.walker.Budget
	return apart
}

// Enter forgets the guest once no read of it can follow. It fails if the host's value is lost when its address is computed anew.
func (m *merger) Enter(b *ssa.Block, facts onward.Facts) (onward.Facts, bool) {
	if !m.guest.escapes && min(m.dom.Position(b), m.dom.Floor(b)) > m.lastRead {
		facts &^= guestFacts
	}
	for part := range m.hostLoc.Parts {
		if part.Block == b {
			if facts&guestSet != 0 {
				facts |= guestLost
			}
			return facts, facts&hostLost == 0
		}
	}
	return facts, true
}

func (m *merger) Step(v *ssa.Value, facts onward.Facts) (onward.Facts, bool) {
	if v.IsLifetimeMarker() {
		if m.aa.Discards(v, m.guestLoc.Object) {
			return facts &^ guestFacts, true
		}
		if slices.Contains(m.guest.markers, v) {
			return facts, true
		}
		if slices.Contains(m.host.markers, v) { // it will go if it is in the way
			if m.aa.Discards(v, m.hostLoc.Object) {
				facts &^= hostLost
			}
			return facts, true
		}
	}
	own := m.guest.find(v)
	if own != nil && m.joins(v) {
		lost := hostLost
		if own.how == ssa.Ref {
			lost = guestLost
		}
		return guestSet, facts&lost == 0
	}
	if own == nil {
		if m.guest.escapes && facts&guestSet != 0 && v.Op != ssa.OpRet && m.aa.MayAccess(v, &m.guestLoc) {
			return 0, false
		}
		return m.stepHost(v, facts)
	}
	return m.stepGuest(own, facts)
}

// joins reports whether an instruction copies all of the guest to the host, or back.
func (m *merger) joins(v *ssa.Value) bool {
	if !isPlainCopy(v) || m.aa.Of(v).Size != m.hostLoc.Size {
		return false
	}
	to, from, guest, host := m.aa.Address(v.Operand(1)), m.aa.Address(v.Operand(2)), m.guestLoc.Address, m.hostLoc.Address
	return to == guest && from == host || to == host && from == guest
}

// stepGuest follows an instruction that accesses the guest.
func (m *merger) stepGuest(a *access, facts onward.Facts) (onward.Facts, bool) {
	v, how := a.inst, a.how
	if m.guest.escapes && v.Call != nil {
		how |= m.byOtherNames(v)
	}
	if how&ssa.Ref != 0 && facts&guestLost != 0 {
		return 0, false
	}
	if how&ssa.Mod == 0 {
		if !a.byValue && !m.ed.Motion().MovesDown(m.hostRead(), v) {
			return 0, false
		}
		return m.stepHost(v, facts)
	}
	if !m.ed.Motion().MovesUp(m.hostWrite(), v) {
		return 0, false
	}
	if covers(m.aa.Overwrites(v), &m.guestLoc) {
		facts &^= guestLost
	}
	return facts | guestSet | hostLost, true
}

// stepHost follows what an instruction does to the host.
func (m *merger) stepHost(v *ssa.Value, facts onward.Facts) (onward.Facts, bool) {
	if facts&hostLost != 0 {
		if m.ed.Motion().Exposes(m.hostWrite(), v) || m.aa.MayRead(v, &m.hostLoc) {
			return 0, false
		}
		if covers(m.aa.Overwrites(v), &m.hostLoc) {
			facts &^= hostLost
		}
	}
	if facts&guestSet != 0 && !m.ed.Motion().MovesDown(m.hostRead(), v) {
		facts |= guestLost
	}
	return facts, true
}

// hostRead is a read of the host, which a merge moves down to the reads of the guest.
func (m *merger) hostRead() motion.Access { return motion.Access{Loc: &m.hostLoc} }

// hostWrite is a write to the host, which a merge moves up to the writes of the guest.
func (m *merger) hostWrite() motion.Access {
	return motion.Access{Loc: &m.hostLoc, Writes: true, Owned: m.hostIsOwn}
}

// covers reports whether one location, which may be nil, is sure to include another.
func covers(outer, inner *alias.Location) bool {
	if outer == nil || !outer.SameRoot(inner.Address) {
		return false
	}
	gap := inner.Plus(-outer.Offset).Offset
	return gap >= 0 && gap <= outer.Size-inner.Size
}

// byOtherNames returns how a call may access a guest whose address has escaped, whichever arguments plainly point to it.
func (m *merger) byOtherNames(call *ssa.Value) (how ssa.ModRef) {
	if call.Call.Intrinsic == ssa.NotIntrinsic {
		return ssa.Ref | ssa.Mod
	}
	if m.aa.MayRead(call, &m.guestLoc) {
		how |= ssa.Ref
	}
	if m.aa.MayWrite(call, &m.guestLoc) {
		how |= ssa.Mod
	}
	return how
}

// mayRevive reports whether a marker may start a second life of the guest, in which an address that escaped in the first still works.
func (m *merger) mayRevive(marker *ssa.Value) bool {
	isOtherStart := func(v *ssa.Value) bool { return v != marker && v.Is(ssa.IntrinsicLifetimeStart) }
	return m.guest.escapes && marker.Is(ssa.IntrinsicLifetimeStart) && m.dom.Has(marker.Block) &&
		(m.dom.MayRepeat(marker.Block) || slices.ContainsFunc(m.guest.markers, isOtherStart))
}
