package memcpyopt

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/onward"
)

// merger replaces a stack slot by the memory at the other end of a copy of it, which is called the replacement.
// As when a register allocator coalesces a move, that is right if neither is written while the other is live.
type merger struct {
	ed     *edit.Editor
	aa     *alias.Analysis
	dom    *cfg.Tree
	walker onward.Walker
	budget int

	copy              *ssa.Value
	slot, replacement slotUses
	// The replacement is some bytes past base, and has an alignment.
	base                    *ssa.Value
	offset, align           int64
	slotLoc, replacementLoc alias.Location
	// replacementIsOwn is set if the replacement is there as long as the function runs.
	replacementIsOwn bool
	// lastRead is the position of the last block that reads the slot.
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
	return m.budget > 0 && !m.ed.Attrs.Has(ssa.AttrSanitized|ssa.AttrCoroutine) && (m.try(src, dst) || m.try(dst, src))
}

// try takes one operand of the copy for the slot, and the other for the replacement.
func (m *merger) try(slotSide, replacementSide int) bool {
	size, known := m.copy.Length()
	m.slotLoc = m.aa.At(m.copy.Operand(slotSide), size)
	m.replacementLoc = m.aa.At(m.copy.Operand(replacementSide), size)
	slot := m.copy.Operand(slotSide).Base()
	copiesWholeSlot := known && m.isSlot(slot) && m.slotLoc.Object.Size() == size && m.slotLoc.Address == m.aa.Address(slot)
	if !copiesWholeSlot || m.aa.MayAlias(&m.slotLoc, &m.replacementLoc) {
		return false
	}
	m.findBase(replacementSide)
	listed := m.slot.list(slot, &m.budget)
	compatible := listed && m.base.Type.AddrSpace == slot.Type.AddrSpace && m.typesAgree()
	if !compatible || !m.replacementFits(slotSide == dst) || !m.neverInterfere() {
		return false
	}
	m.rewrite()
	return true
}

// typesAgree reports whether the type tags of all accesses to the slot can be dropped, or stay true of the replacement.
// A copy may change the type of the bytes, and a callee's tags are out of reach. A copy that has tags itself keeps the type.
func (m *merger) typesAgree() bool {
	isCallee := func(a access) bool {
		return a.inst.Call != nil && a.inst.Call.Intrinsic == ssa.NotIntrinsic && !a.byValue
	}
	keepsType := m.copy.Has(ssa.MDTBAAStruct) || m.copy.Has(ssa.MDTBAA)
	return keepsType || !slices.ContainsFunc(m.slot.accesses, isCallee) || !m.ed.Module.HasTypeTags()
}

func (m *merger) isSlot(v *ssa.Value) bool {
	return m.ed.IsFixedSlot(v) && !v.IsSpecialSlot()
}

// findBase takes the constant offsets off the replacement's address, so that it can be computed wherever the slot's is needed.
func (m *merger) findBase(side int) {
	m.base, m.offset, m.align = m.copy.Operand(side), 0, m.copy.ArgAlign(side)
	if replacement := linear.Strip(linear.AsWritten{}, m.base); replacement.Forwards {
		m.base, m.offset = replacement.Base, replacement.Offset
	}
}

// replacementFits reports whether the replacement is there, aligned and fit to be accessed, wherever the slot is used.
func (m *merger) replacementFits(copiesIn bool) bool {
	want := m.slot.root.Align()
	m.replacement.markers, m.replacementIsOwn = m.replacement.markers[:0], true
	switch {
	case m.isSlot(m.base):
		return m.offset%want == 0 && m.offset+m.replacementLoc.Size <= m.replacementLoc.Object.Size() && m.listReplacement()
	case m.isOwnParam():
		attrs := m.ed.ParamAttrs(m.base)
		breaksPromise := m.slot.revealed && attrs.Has(ssa.AttrNoCapture) || m.slot.escapes && attrs.Has(ssa.AttrKeepsNoAccess)
		return m.offset%want == 0 && attrs.Align >= want && !breaksPromise && m.listReplacement()
	}
	m.replacementIsOwn = false
	accessible := m.align >= want && (copiesIn || m.mayReadReplacement()) && m.copyProvesDereferenceable(copiesIn)
	return !m.slot.revealed && accessible && m.baseIsAvailable()
}

// listReplacement finds the replacement's lifetime markers. It fails if both addresses may be learnt, since they might be compared.
func (m *merger) listReplacement() bool {
	understood := m.replacement.list(m.base, &m.budget)
	return !m.replacement.cut && (!m.slot.revealed || understood && !m.replacement.revealed)
}

// mayReadReplacement reports whether the function's attributes let it read what it only wrote before.
func (m *merger) mayReadReplacement() bool {
	const needed = (ssa.ArgMem | ssa.OtherMem) & ssa.Reads
	return m.ed.Attrs.Memory()&needed == needed &&
		!slices.ContainsFunc(m.ed.Args, func(arg *ssa.Value) bool { return m.ed.ParamAttrs(arg).Has(ssa.AttrNoRead) })
}

// copyProvesDereferenceable reports whether the copy proves the replacement dereferenceable at each access
// of the slot: it is only read, after a copy from it, or it is accessed just before a copy to it.
func (m *merger) copyProvesDereferenceable(copiesIn bool) bool {
	for _, a := range m.slot.accesses {
		switch v := a.inst; {
		case v == m.copy:
		case copiesIn && (a.how&ssa.Mod != 0 || !m.dom.Available(m.copy, v)):
			return false
		case !copiesIn && (v.Block != m.copy.Block || m.copy.Before(v)):
			return false
		}
	}
	return !slices.ContainsFunc(m.slot.markers, func(v *ssa.Value) bool { return v.Is(ssa.IntrinsicLifetimeStart) && !m.dom.Available(v, m.copy) })
}

// isOwnParam reports whether the replacement lies in an argument that only this function may use, and that it may write at any time.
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
	return writable && !attrs.Has(ssa.AttrNoWrite|ssa.AttrNoRead) && m.offset+m.replacementLoc.Size <= size
}

// baseIsAvailable reports whether the replacement's address is known at every use of the slot's.
func (m *merger) baseIsAvailable() bool {
	const casts = 1 // the rewrite removes a cast that only the markers used, but no chain of them
	for u := range m.slot.root.Uses() {
		if !pointer.OnlyMarks(u, casts) && !m.dom.Available(m.base, u.User()) {
			return false
		}
	}
	return true
}

// rewrite points the uses of the slot at the replacement.
func (m *merger) rewrite() {
	ed, slot := m.ed, m.slot.root
	if m.isSlot(m.base) {
		if !m.replacementOutlivesSlot() {
			m.removeAll(m.replacement.markers)
		}
		if slot.Before(m.base) {
			ed.Move(m.base, slot)
		}
		ed.SetAlign(m.base, max(m.base.Align(), slot.Align()))
	}
	m.removeAll(m.slot.markers)
	for _, a := range m.slot.accesses { // their tags spoke of memory apart from the replacement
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
		if !m.replacementIsOwn { // the replacement may be computed later than the variable is declared, or outlast its value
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

// replacementOutlivesSlot reports whether the slot is used only in the block of the copy, while the replacement's lifetime lasts.
func (m *merger) replacementOutlivesSlot() bool {
	first, last := m.copy, m.copy
	for _, a := range m.slot.accesses {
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
	livesRoundLoop := m.dom.MayRepeat(first.Block) && !slices.ContainsFunc(m.slot.markers, around)
	return !livesRoundLoop && !slices.ContainsFunc(m.replacement.markers, between)
}
