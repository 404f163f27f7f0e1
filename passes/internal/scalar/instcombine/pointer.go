package instcombine

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// step is what a getelementptr adds to its base: index * stride + offset bytes. index may be nil.
type step struct {
	index          *ssa.Value
	stride, offset int64
}

// stepOf matches a getelementptr of one pointer with at most one index that is no constant.
func stepOf(gep *ssa.Value) (s step, ok bool) {
	var offset linear.Offset
	if gep.Op != ssa.OpGEP || !offset.Read(gep, gep.Operand, linear.Whole) || !offset.IsPlain() || len(offset.Indices()) > 1 {
		return s, false
	}
	s.offset = offset.Bytes[0]
	for _, index := range offset.Indices() {
		s.index, s.stride = index.Value, index.Scale
	}
	return s, s.index == nil || s.index.Type.IsInt()
}

// isAddressOf reports whether an integer type holds exactly the address of a pointer type.
func (p *Pass) isAddressOf(t, pointer *ssa.Type) bool {
	layout := p.ed.Module.Layout
	return t.IsInt() && pointer.Kind == ssa.PointerType && !layout.NonIntegral(pointer) &&
		t.Bits == pointer.Bits && t.Bits == layout.IndexBits(pointer)
}

// pointerOf returns the pointer whose whole address v is, or nil.
func (p *Pass) pointerOf(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpPtrToInt && p.isAddressOf(v.Type, v.Operand(0).Type) {
		return v.Operand(0)
	}
	return nil
}

// (p + C) + D => p + (C + D)
func offsetChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner := v.Operand(0)
	if inner.Op != ssa.OpGEP || v.Type.Elem != nil || p.ed.Module.Layout.IndexBits(v.Type) < 32 {
		return nil
	}
	last, ok := stepOf(v)
	if !ok || last.index != nil {
		return nil
	}
	first, ok := stepOf(inner)
	if !ok || first.index != nil {
		return nil
	}
	flags := v.Flags & inner.Flags
	switch {
	case flags&ssa.FlagInBounds == 0:
		flags = 0
	case first.offset < 0 || last.offset < 0:
		flags &^= nuw
	}
	return p.builder().Offset(flags, inner.Operand(0), first.offset+last.offset)
}

// &p[x /exact size] => p + x bytes
func indexInBytes(p *Pass, v *ssa.Value) *ssa.Value {
	if v.NumOperands() != 2 || v.Type.Elem != nil {
		return nil
	}
	bytes, divisor, _, ok := exactQuotientOf(v.Operand(1))
	if !ok || v.Elem.Stride != int64(divisor) || bytes.Type.Bits != p.ed.Module.Layout.IndexBits(v.Type) {
		return nil
	}
	return p.builder().GEP(v.Flags, p.ed.Module.Types.I8, v.Operand(0), bytes)
}

// ptrtoint(p + x) - ptrtoint(p + y) => x - y
func pointerDifference(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := p.pointerOf(v.Operand(0)), p.pointerOf(v.Operand(1))
	if a == nil || b == nil {
		return nil
	}
	switch {
	case p.isStepFrom(a, b):
		return p.distanceOf(a, v.Type)
	case p.isStepFrom(b, a):
		return p.neg(0, p.distanceOf(b, v.Type))
	case a.Op == ssa.OpGEP && p.isStepFrom(a, a.Operand(0)) && p.isStepFrom(b, a.Operand(0)):
		return p.binary(ssa.OpSub, 0, p.distanceOf(a, v.Type), p.distanceOf(b, v.Type))
	}
	return nil
}

// isStepFrom reports whether a pointer is one step from another, with an index of full width if it has one.
func (p *Pass) isStepFrom(pointer, base *ssa.Value) bool {
	s, ok := stepOf(pointer)
	return ok && pointer.Operand(0) == base && (s.index == nil || s.index.Type.Bits == p.ed.Module.Layout.IndexBits(base.Type))
}

// distanceOf makes the number of bytes that a step adds.
func (p *Pass) distanceOf(gep *ssa.Value, t *ssa.Type) *ssa.Value {
	s, _ := stepOf(gep)
	if s.index == nil {
		return p.ed.Number(t, uint64(s.offset))
	}
	flags := flagIf(gep.Flags&ssa.FlagNUSW != 0, nsw) | gep.Flags&nuw
	return p.withConst(ssa.OpAdd, 0, p.withConst(ssa.OpMul, flags, s.index, uint64(s.stride)), uint64(s.offset))
}

// ptrtoint p == ptrtoint q => p == q, and inttoptr x == null => x == 0
func compareAddresses(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if a.Op != ssa.OpPtrToInt && a.Op != ssa.OpIntToPtr {
		return nil
	}
	x := a.Operand(0)
	switch {
	case !p.isAddressOf(a.Type, x.Type) && !p.isAddressOf(x.Type, a.Type):
		return nil
	case b.IsZero() && x.Type.AddrSpace == 0 && a.Type.AddrSpace == 0:
		return p.compare(v.Pred, x, p.ed.Zero(x.Type))
	case b.Op == a.Op && b.Operand(0).Type == x.Type:
		return p.compare(v.Pred, x, b.Operand(0))
	}
	return nil
}

// p + x == p => x == 0, and p + x < p + y => x < y, within one object
func compareSteps(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if a.Op != ssa.OpGEP && b.Op != ssa.OpGEP || isSigned(v.Pred) {
		return nil
	}
	pred := v.Pred
	if !pred.IsEquality() {
		pred |= ssa.PredSigned
	}
	scaled := func(gep, base *ssa.Value) (s step, ok bool) {
		s, _ = stepOf(gep)
		return s, p.isStepFrom(gep, base) && gep.Flags&ssa.FlagInBounds != 0 && s.index != nil && s.stride > 0 && s.offset == 0
	}
	if s, ok := scaled(a, b); ok {
		return p.compareTo(pred, s.index, 0)
	}
	if s, ok := scaled(b, a); ok {
		return p.compareTo(pred.Swapped(), s.index, 0)
	}
	if a.Op != ssa.OpGEP {
		return nil
	}
	s, ok := scaled(a, a.Operand(0))
	t, also := scaled(b, a.Operand(0))
	if !ok || !also || s.stride != t.stride {
		return nil
	}
	return p.compare(pred, s.index, t.index)
}

// p + x == null => p == null, within one object
func compareStepWithNull(p *Pass, v *ssa.Value) *ssa.Value {
	gep, null := operands(v)
	if gep.Op != ssa.OpGEP || gep.Flags&ssa.FlagInBounds == 0 || !null.IsZero() || !v.Pred.IsEquality() {
		return nil
	}
	if gep.Type.Kind != ssa.PointerType || !p.ed.ReservesNull(gep.Type) {
		return nil
	}
	return p.compare(v.Pred, gep.Operand(0), p.ed.Zero(gep.Operand(0).Type))
}

// endOf returns q if a pointer is p + (q - p), counted in bytes or in elements, or else nil.
func (p *Pass) endOf(gep *ssa.Value) *ssa.Value {
	s, ok := stepOf(gep)
	if !ok || s.index == nil || s.offset != 0 {
		return nil
	}
	bytes := s.index
	if s.stride != 1 {
		var divisor uint64
		bytes, divisor, _, ok = exactQuotientOf(s.index)
		if !ok || divisor != uint64(s.stride) {
			return nil
		}
	}
	if bytes.Op != ssa.OpSub || p.pointerOf(bytes.Operand(1)) != gep.Operand(0) {
		return nil
	}
	return p.pointerOf(bytes.Operand(0))
}

// p + (q - p) => q, where only the address counts. For an access the two may point into different objects.
func addressOfEnd(p *Pass, v *ssa.Value) *ssa.Value {
	for i := range v.NumOperands() {
		if end := p.endOf(v.Operand(i)); end != nil && end.Type == v.Operand(i).Type {
			return p.setOperand(v, i, end)
		}
	}
	return nil
}
