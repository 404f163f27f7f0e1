package sroa

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
)

// rewrite replaces the slot by its pieces.
func (p *Pass) rewrite() {
	s, types := &p.slot, p.ed.Module.Types
	for i := range p.pieces {
		pc := &p.pieces[i]
		t := pc.holds
		if t == nil {
			t = types.Array(pc.size(), types.I8)
		}
		pc.alloca = p.newSlot(t, ssa.AlignAt(s.alloca.Align(), pc.start))
	}
	p.splitVariables()
	p.splitMarkers()
	for i := range s.accesses {
		p.rewriteAccess(&s.accesses[i])
	}
	for i := range s.transfers {
		if t := &s.transfers[i]; t.inst.Is(ssa.IntrinsicMemSet) {
			p.rewriteFill(t)
		} else {
			p.rewriteCopy(t)
		}
	}
	p.ed.Removal(s.alloca, "split into the pieces that are used")
	p.ed.RemoveWithUsers(s.alloca)
}

// newSlot makes an alloca in the entry block, in the address space of the slot.
func (p *Pass) newSlot(t *ssa.Type, align int64) *ssa.Value {
	old := p.slot.alloca
	before := old
	if old.Block != p.ed.Entry() {
		before = p.ed.Entry().First()
	}
	return p.ed.Before(before).For(old).Insert(ssa.Spec{Op: ssa.OpAlloca, Elem: t, Align: align, Type: p.ed.Module.Types.Pointer(t, old.Type.AddrSpace)})
}

// splitVariables declares each debug variable of the slot in the pieces, as fragments.
func (p *Pass) splitVariables() {
	if !p.ed.HasDebugRecords() {
		return
	}
	if p.variables == nil {
		p.variables = map[*ssa.Value][]*ssa.DebugVariable{}
		for _, variable := range p.ed.DebugVariables() {
			p.variables[variable.Slot] = append(p.variables[variable.Slot], variable)
		}
	}
	for _, variable := range p.variables[p.slot.alloca] {
		p.ed.DropDeclaration(variable)
		for i := 0; i < len(p.pieces) && !p.slot.disputed; i++ {
			pc := &p.pieces[i]
			if part := p.ed.Fragment(variable, pc.start, pc.size()); part != nil {
				p.variables[pc.alloca] = append(p.variables[pc.alloca], p.ed.Declare(part, pc.alloca, pc.alloca.Next()))
			}
		}
	}
}

// splitMarkers gives the pieces the slot's lifetime.
func (p *Pass) splitMarkers() {
	const mostMarkers = 2000
	s := &p.slot
	if s.partlyMarked || len(s.markers)*len(p.pieces) > mostMarkers {
		return
	}
	p.budget -= len(s.markers) * len(p.pieces)
	for _, marker := range s.markers {
		b, operands := p.ed.Before(marker), marker.Operands()
		last, spec := len(operands)-1, marker.Spec()
		spec.Site = &ssa.CallSite{Convention: spec.Site.Convention}
		for i := range p.pieces {
			pc := &p.pieces[i]
			if last == 2 {
				operands[1] = p.ed.Number(operands[1].Type, uint64(pc.alloca.Elem.Strides()[0]))
			}
			operands[last] = b.Pointer(pc.alloca, operands[last].Type)
			b.Insert(spec, operands...)
		}
	}
}

func (p *Pass) rewriteAccess(a *slice) {
	v, touched := a.inst, overlapping(p.pieces, a.start, a.end)
	switch pc := &touched[0]; {
	case pc.holds == nil || pc.holds == v.AccessType() && pc.start == a.start:
		p.retarget(a, pc)
	case p.rewritePair(a, touched):
	case a.writes:
		p.rewriteStore(a, touched)
	default:
		p.rewriteLoad(a, touched)
	}
}

// retarget makes a load or store access a piece as it accessed the slot.
func (p *Pass) retarget(a *slice, pc *piece) {
	v, b := a.inst, p.ed.Before(a.inst)
	address := b.Offset(ssa.FlagsForwards, pc.alloca, a.start-pc.start)
	if pc.holds == nil {
		address = b.Pointer(address, v.Address().Type)
		p.ed.SetAlign(v, min(v.Align(), ssa.AlignAt(pc.alloca.Align(), a.start-pc.start)))
	}
	p.ed.SetOperand(v, v.NumOperands()-1, address)
}

func (pc *piece) load(b ssa.Builder) *ssa.Value {
	return b.Load(pc.holds, pc.alloca, pc.alloca.Align())
}

func (pc *piece) store(b ssa.Builder, x *ssa.Value) { b.Store(x, pc.alloca, pc.alloca.Align()) }

func (p *Pass) rewriteStore(a *slice, touched []piece) {
	b := p.ed.Before(a.inst)
	x := b.Cast(ssa.OpZExt, a.inst.Operand(0), p.storedType(a.inst))
	for i := range touched {
		pc := &touched[i]
		pc.store(b, p.coerce.Cut(x, pc.start-a.start, pc.holds, a.inst))
	}
	p.ed.Remove(a.inst)
}

func (p *Pass) rewriteLoad(a *slice, touched []piece) {
	b := p.ed.Before(a.inst)
	p.parts = p.parts[:0]
	for i := range touched {
		pc := &touched[i]
		x, start := pc.load(b), max(pc.start, a.start)
		p.parts = append(p.parts, coerce.Piece{
			Kind: coerce.Stored, At: start - a.start, From: start - pc.start, Size: min(pc.end, a.end) - start, Value: x, Source: x,
		})
	}
	x := b.Cast(ssa.OpTrunc, p.coerce.Join(p.parts, p.storedType(a.inst), a.inst), a.inst.Type)
	p.ed.Replace(a.inst, x)
	p.ed.Remove(a.inst)
}

func (p *Pass) rewriteFill(t *slice) {
	b, fill := p.ed.Before(t.inst), t.inst.Operand(2)
	touched := overlapping(p.pieces, t.start, t.end)
	for i := range touched {
		switch pc := &touched[i]; {
		case pc.holds == nil:
			address, align, size := pc.within(b, t)
			b.Transfer(t.inst, address, align, fill, 0, size)
		case fill.IsZero():
			pc.store(b, p.ed.Zero(pc.holds))
		default:
			pc.store(b, p.coerce.Join([]coerce.Piece{{Kind: coerce.Filled, Size: pc.size(), Value: fill}}, pc.holds, t.inst))
		}
	}
	p.ed.Remove(t.inst)
}

// within returns the part of a piece in memory that a transfer covers.
func (pc *piece) within(b ssa.Builder, t *slice) (address *ssa.Value, align, size int64) {
	start := max(pc.start, t.start)
	return b.Offset(ssa.FlagsForwards, pc.alloca, start-pc.start), ssa.AlignAt(pc.alloca.Align(), start-pc.start), min(pc.end, t.end) - start
}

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
	for u := range access.Uses() {
		if store := u.User(); access.HasOneUse() && store.Op == ssa.OpStore && u.Is(0) && store.IsSimple() {
			return store
		}
		break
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
