package memcpyopt

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/onward"
)

// merger moves a stack slot, the guest, into the memory at the other end of a copy of it, the host.
// As when a register allocator coalesces a move, that is right if neither is written while the other is live.
type merger struct {
	ed     *edit.Editor
	aa     *alias.Analysis
	dom    *cfg.Tree
	walker onward.Walker
	budget int

	copy        *ssa.Value
	guest, host slotUses
	// The host is some bytes past base, and has an alignment.
	base              *ssa.Value
	offset, align     int64
	guestLoc, hostLoc alias.Location
	// hostIsOwn is set if the host is there as long as the function runs.
	hostIsOwn bool
	// lastRead is the position of the last block that reads the guest.
	lastRead int
}

// The budget of one merge, and that of a function: a base, and so much for each of its values.
const mergeBudget, baseBudget, budgetPerValue = 3000, 10_000, 30

func (m *merger) start(ed *edit.Editor) {
	m.ed, m.budget = ed, baseBudget+budgetPerValue*ed.NumValues()
}

// merge makes one place of the two ends of a copy, and reports whether it could.
func (m *merger) merge(copy *ssa.Value) bool {
	m.copy, m.aa, m.dom = copy, m.ed.Alias(), m.ed.Dom()
	// A sanitizer or a coroutine's frame tells the slots apart.
	return m.budget > 0 && !m.ed.Attrs.Has(ssa.AttrSanitized|ssa.AttrCoroutine) && (m.try(2, 1) || m.try(1, 2))
}

// try takes one operand of the copy for the guest, and the other for the host.
func (m *merger) try(guestSide, hostSide int) bool {
	size, known := m.copy.Length()
	m.guestLoc, m.hostLoc = m.aa.At(m.copy.Operand(guestSide), size), m.aa.At(m.copy.Operand(hostSide), size)
	slot := m.copy.Operand(guestSide).Base()
	if !known || !m.isSlot(slot) || m.guestLoc.Object.Size() != size || m.guestLoc.Address != m.aa.Address(slot) || m.aa.MayAlias(&m.guestLoc, &m.hostLoc) {
		return false
	}
	m.findBase(hostSide)
	listed := m.guest.list(slot, &m.budget)
	if !listed || m.base.Type.AddrSpace != slot.Type.AddrSpace || !m.typesAgree() || !m.hostFits(guestSide == 1) || !m.neverInterfere() {
		return false
	}
	m.rewrite()
	return true
}

// typesAgree reports whether the type tags of all accesses to the guest can be dropped, or stay true of the host.
// A copy may change the type of the bytes, and a callee's tags are out of reach. A copy that has tags itself keeps the type.
func (m *merger) typesAgree() bool {
	isCallee := func(a access) bool {
		return a.inst.Call != nil && a.inst.Call.Intrinsic == ssa.NotIntrinsic && !a.byValue
	}
	keepsType := m.copy.Has(ssa.MDTBAAStruct) || m.copy.Has(ssa.MDTBAA)
	return keepsType || !slices.ContainsFunc(m.guest.accesses, isCallee) || !m.ed.Module.HasTypeTags()
}

func (m *merger) isSlot(v *ssa.Value) bool {
	return v.Op == ssa.OpAlloca && v.Block == m.ed.Entry() && !v.IsSpecialSlot() && (v.NumOperands() == 0 || v.Operand(0).Const != nil)
}

// findBase takes the constant offsets off the host's address, so that it can be computed wherever the guest's is needed.
func (m *merger) findBase(side int) {
	m.base, m.offset, m.align = m.copy.Operand(side), 0, m.copy.ArgAlign(side)
	if host := linear.Strip(linear.AsWritten{}, m.base); host.Forwards {
		m.base, m.offset = host.Base, host.Offset
	}
}

// hostFits reports whether the host is there, aligned and fit to be accessed, wherever the guest is used.
func (m *merger) hostFits(copiesIn bool) bool {
	want := m.guest.slot.Align()
	m.host.markers, m.hostIsOwn = m.host.markers[:0], true
	switch {
	case m.isSlot(m.base):
		return m.offset%want == 0 && m.offset+m.hostLoc.Size <= m.hostLoc.Object.Size() && m.listHost()
	case m.isOwnParam():
		attrs := m.ed.ParamAttrs(m.base)
		breaksPromise := m.guest.revealed && attrs.Has(ssa.AttrNoCapture) || m.guest.escapes && attrs.Has(ssa.AttrKeepsNoAccess)
		return m.offset%want == 0 && attrs.Align >= want && !breaksPromise && m.listHost()
	}
	m.hostIsOwn = false
	return !m.guest.revealed && m.align >= want && (copiesIn || m.mayReadHost()) && m.copyVouches(copiesIn) && m.baseIsAvailable()
}

// listHost finds the host's lifetime markers. It fails if both addresses may be learnt, since they might be compared.
func (m *merger) listHost() bool {
	understood := m.host.list(m.base, &m.budget)
	return !m.host.cut && (!m.guest.revealed || understood && !m.host.revealed)
}

// mayReadHost reports whether the function's attributes let it read what it only wrote before.
func (m *merger) mayReadHost() bool {
	const needed = (ssa.ArgMem | ssa.OtherMem) & ssa.Reads
	return m.ed.Attrs.Memory()&needed == needed &&
		!slices.ContainsFunc(m.ed.Args, func(arg *ssa.Value) bool { return m.ed.ParamAttrs(arg).Has(ssa.AttrNoRead) })
}

// copyVouches reports whether the copy shows that the host is there for each access: it is
// only read, after a copy from it, or it is accessed just before a copy to it.
func (m *merger) copyVouches(copiesIn bool) bool {
	for _, a := range m.guest.accesses {
		switch v := a.inst; {
		case v == m.copy:
		case copiesIn && (a.how&ssa.Mod != 0 || !m.dom.Available(m.copy, v)):
			return false
		case !copiesIn && (v.Block != m.copy.Block || m.copy.Before(v)):
			return false
		}
	}
	return !slices.ContainsFunc(m.guest.markers, func(v *ssa.Value) bool { return v.Is(ssa.IntrinsicLifetimeStart) && !m.dom.Available(v, m.copy) })
}

// isOwnParam reports whether the host lies in an argument that only this function may use, and that it may write at any time.
func (m *merger) isOwnParam() bool {
	if m.base.Op != ssa.OpParam {
		return false
	}
	attrs := m.ed.ParamAttrs(m.base)
	size := attrs.Dereferenceable
	for _, a := range m.ed.Written.Param(m.base.ParamIndex()).List() {
		if a.Type != nil && a.Set()&(ssa.AttrStructRet|ssa.AttrByVal) != 0 {
			size = max(size, a.Type.Size)
		}
	}
	writable := attrs.Has(ssa.AttrByVal) || attrs.Has(ssa.AttrNoAlias) && attrs.Has(ssa.AttrStructRet|ssa.AttrWritable)
	writable = writable && m.ed.Attrs.Memory().On(ssa.ArgMem) == ssa.Ref|ssa.Mod
	return writable && !attrs.Has(ssa.AttrNoWrite|ssa.AttrNoRead) && m.offset+m.hostLoc.Size <= size
}

// baseIsAvailable reports whether the host's address is known at every use of the guest's.
func (m *merger) baseIsAvailable() bool {
	for u := range m.guest.slot.Uses() {
		if v := u.User(); !v.IsLifetimeMarker() && !onlyMarks(v) && !m.dom.Available(m.base, v) {
			return false
		}
	}
	return true
}

// onlyMarks reports whether v is a cast that only lifetime markers use.
func onlyMarks(v *ssa.Value) bool {
	for u := range v.Uses() {
		if !u.User().IsLifetimeMarker() {
			return false
		}
	}
	return v.Op == ssa.OpBitCast
}

// rewrite points the uses of the guest at the host.
func (m *merger) rewrite() {
	ed, slot := m.ed, m.guest.slot
	if m.isSlot(m.base) {
		if !m.hostOutlivesGuest() {
			m.removeAll(m.host.markers)
		}
		if slot.Before(m.base) {
			ed.Move(m.base, slot)
		}
		ed.SetAlign(m.base, max(m.base.Align(), slot.Align()))
	}
	m.removeAll(m.guest.markers)
	for _, a := range m.guest.accesses { // their tags spoke of memory apart from the host
		ed.DropAttachments(a.inst, ssa.MDTBAA, ssa.MDTBAAStruct, ssa.MDScope, ssa.MDNoAlias, ssa.MDInvariant, ssa.MDInvariantGroup, ssa.MDAccessGroup)
	}
	ed.Removal(m.copy, "%s is now the memory at its other end", slot)
	for u := range slot.Uses() {
		switch v := u.User(); {
		case v.Op.IsPure() && !v.IsUsed():
			ed.Remove(v)
		case m.offset != 0 || m.base.Type != slot.Type:
			b := ed.Before(v)
			ed.SetUse(u, b.Pointer(b.Offset(ssa.FlagsForwards, m.base, m.offset), slot.Type))
		}
	}
	if m.offset == 0 && m.base.Type == slot.Type {
		if !m.hostIsOwn { // the host may be computed later than the variable is declared, or outlast its value
			ed.HideFromDebugInfo(slot)
		}
		ed.Replace(slot, m.base)
	}
	ed.Remove(slot)
	removeCopy(ed, m.copy)
	ed.NoteChange()
}

func (m *merger) removeAll(markers []*ssa.Value) {
	for _, v := range markers {
		m.ed.Remove(v)
	}
}

// hostOutlivesGuest reports whether the guest is used only in the block of the copy, while the host's lifetime lasts.
func (m *merger) hostOutlivesGuest() bool {
	first, last := m.copy, m.copy
	for _, a := range m.guest.accesses {
		switch {
		case a.inst.Block != m.copy.Block:
			return false
		case a.inst.Before(first):
			first = a.inst
		case last.Before(a.inst):
			last = a.inst
		}
	}
	between := func(v *ssa.Value) bool { return v.Block == first.Block && first.Before(v) && v.Before(last) }
	around := func(v *ssa.Value) bool { return v.Block == first.Block && !between(v) }
	livesRoundLoop := m.dom.MayRepeat(first.Block) && !slices.ContainsFunc(m.guest.markers, around)
	return !livesRoundLoop && !slices.ContainsFunc(m.host.markers, between)
}
