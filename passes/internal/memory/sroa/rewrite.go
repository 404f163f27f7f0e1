package sroa

import (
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
		for i := 0; i < len(p.pieces) && !p.slot.layoutDependent; i++ {
			pc := &p.pieces[i]
			if part := p.ed.Fragment(variable, pc.start, pc.size()); part != nil {
				p.variables[pc.alloca] = append(p.variables[pc.alloca], p.ed.Declare(part, pc.alloca, pc.alloca.Next()))
			}
		}
	}
}

// splitMarkers gives the pieces the slot's lifetime.
func (p *Pass) splitMarkers() {
	const mostMarkers = 2000 // past that the pieces go without, which only keeps them from sharing stack
	s := &p.slot
	if s.partlyMarked || len(s.markers)*len(p.pieces) > mostMarkers {
		return
	}
	p.budget -= len(s.markers) * len(p.pieces)
	for _, marker := range s.markers {
		b, operands := p.ed.Before(marker), marker.Operands()
		last, spec := len(operands)-1, marker.Spec()
		statesSize := last == 2 // as it does before LLVM 22
		spec.Site = &ssa.CallSite{Convention: spec.Site.Convention}
		for i := range p.pieces {
			pc := &p.pieces[i]
			if statesSize {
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
