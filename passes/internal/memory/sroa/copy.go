package sroa

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file splits a copy between the slot and other memory, be it a memcpy or a load that is only stored.

// farEnd is the side of a copy that is not in the slot.
type farEnd struct {
	// inst is the memcpy, or the load or store on that side.
	inst, pointer *ssa.Value
	align         int64
}

func (p *Pass) rewriteCopy(t *slice) {
	v, side := t.inst, 1
	if t.writes {
		side = 2
	}
	b, far := p.ed.Before(v), farEnd{v, v.Operand(side), v.ArgAlign(side)}
	touched := overlapping(p.pieces, t.start, t.end)
	for i := range touched {
		pc := &touched[i]
		if pc.holds != nil {
			p.move(t, pc, far)
			continue
		}
		if !pc.matters() {
			continue
		}
		near, align, size := pc.within(b, t)
		offset := max(pc.start-t.start, 0)
		address, farAlign := b.Offset(ssa.FlagsForwards, far.pointer, offset), ssa.AlignAt(far.align, offset)
		if t.writes {
			b.Transfer(v, near, align, address, farAlign, size)
		} else {
			b.Transfer(v, address, farAlign, near, align, size)
		}
	}
	p.ed.Remove(v)
	p.revisit(far.pointer)
}

// otherHalf returns the plain store that is all that uses a load, or for such a store the plain load. It may return nil.
func otherHalf(access *ssa.Value) *ssa.Value {
	if access.Op == ssa.OpStore {
		if load := access.Operand(0); load.Op == ssa.OpLoad && load.HasOneUse() && load.IsSimple() {
			return load
		}
		return nil
	}
	if !access.HasOneUse() {
		return nil
	}
	if store := access.AnyUser(); store.Op == ssa.OpStore && store.Operand(0) == access && store.IsSimple() {
		return store
	}
	return nil
}

// rewritePair treats a load that is only stored as the copy that it is, and reports whether the access is half of one.
// Then the pieces need not be joined and cut again, and a pointer among them stays a pointer.
func (p *Pass) rewritePair(a *slice, touched []piece) bool {
	other := otherHalf(a.inst)
	if other == nil || other.Address().Base() == p.slot.alloca || !isPlainAddress(other.Address()) {
		return false
	}
	// A copy changes its type in one direction only, or else two slots could hand it back and forth.
	if t := a.inst.AccessType(); t != p.storedType(a.inst) || len(touched) == 1 && rank(touched[0].holds) <= rank(t) {
		return false
	}
	if slices.ContainsFunc(touched, func(pc piece) bool { return pc.start < a.start || pc.end > a.end || !isPowerOfTwo(pc.size()) }) {
		return false
	}
	far := farEnd{other, other.Address(), other.Align()}
	for i := range touched {
		p.move(a, &touched[i], far)
	}
	if a.writes {
		p.ed.RemoveWithUsers(other)
	} else {
		p.ed.RemoveWithUsers(a.inst)
	}
	p.revisit(far.pointer)
	return true
}

// move does the part of a copy that is one promoted piece.
func (p *Pass) move(near *slice, pc *piece, far farEnd) {
	if !pc.written {
		return
	}
	offset, b := pc.start-near.start, p.ed.Before(far.inst)
	if near.writes {
		if c := p.constantAt(far.pointer, offset, pc.holds); c != nil {
			pc.store(p.ed.Before(near.inst), c)
			return
		}
		if !pc.read {
			return
		}
	}
	address := b.PointerTo(pc.holds, b.Offset(ssa.FlagsForwards, far.pointer, offset))
	spec := ssa.Spec{Align: ssa.AlignAt(far.align, offset), Attachments: p.tags(far.inst, offset, pc.size(), near.end-near.start)}
	if near.writes {
		spec.Op, spec.Type = ssa.OpLoad, pc.holds
		pc.store(p.ed.Before(near.inst), b.Insert(spec, address))
	} else {
		spec.Op, spec.Type = ssa.OpStore, p.ed.Module.Types.Void
		b.Insert(spec, pc.load(p.ed.Before(near.inst)), address)
	}
}

// tags returns the alias metadata for size bytes at an offset in what an instruction copies, which is whole bytes.
func (p *Pass) tags(v *ssa.Value, offset, size, whole int64) *ssa.Attachments {
	if size == whole && v.Has(ssa.MDTBAA) {
		return v.Attachments.Only(ssa.MDScope, ssa.MDNoAlias, ssa.MDTBAA)
	}
	kept, fields := v.Attachments.Only(ssa.MDScope, ssa.MDNoAlias), p.ed.Attachment(v, ssa.MDTBAAStruct)
	var tag *ssa.Metadata
	for i := 0; i+2 < fields.Len(); i += 3 {
		start, _ := fields.Int(i)
		length, _ := fields.Int(i + 1)
		if start >= offset+size || start+length <= offset {
			continue
		}
		if tag != nil || start != offset || length != size { // a union, or only a part of a field
			return kept
		}
		tag = fields.Operand(i + 2).Ref
	}
	if tag == nil {
		return kept
	}
	return kept.With(ssa.NewAttachment("tbaa", tag))
}
