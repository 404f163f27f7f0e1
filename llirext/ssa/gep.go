package ssa

import "slices"

// IndexWalk follows the indices of a getelementptr through its element type.
type IndexWalk struct {
	// Type is what the indices so far lead to, or nil after an index that does not fit.
	Type    *Type
	started bool
}

// NewIndexWalk starts a walk before the first index.
func NewIndexWalk(elem *Type) IndexWalk { return IndexWalk{Type: elem} }

// Step takes the next index, which is nil unless it is a constant. The index adds
// stride*index + fixed bytes to the address, if ok.
func (w *IndexWalk) Step(index *Const) (stride, fixed int64, ok bool) {
	strides, offsets, ok := w.StepPerLayout(index)
	stride, fixed = strides.Agreed(), offsets.Agreed()
	if !ok || stride < 0 || fixed < 0 {
		return 0, 0, false
	}
	return stride, fixed, true
}

// StepPerLayout is [IndexWalk.Step] under each candidate layout. The strides are 0 or those of w.Type.
func (w *IndexWalk) StepPerLayout(index *Const) (strides, fixed PerLayout, ok bool) {
	var none PerLayout
	t := w.Type
	switch {
	case t == nil:
		return none, none, false
	case !w.started:
		w.started = true
	case t.Kind == StructType:
		field, known := fieldNumber(index)
		w.Type = t.Member(field)
		if !known || w.Type == nil {
			w.Type = nil
			return none, none, false
		}
		return none, t.offsets[field], slices.Min(t.sizes[:]) >= 0
	case t.Kind == ArrayType:
		w.Type = t.Elem
	case t.Kind == VectorType: // lanes are packed, which agrees with the stride only for whole ones
		w.Type = t.Elem
		return t.Elem.strides, none, t.Elem.Bits == 8*t.Elem.Stride
	default:
		w.Type = nil
		return none, none, false
	}
	if w.Type.Stride < 0 && index != nil && index.Kind == ConstInt && index.Big == nil && index.Bits == 0 {
		return none, none, true
	}
	return w.Type.strides, none, slices.Min(w.Type.strides[:]) >= 0
}

// fieldNumber reads a struct index, which may be a vector of equal lanes.
func fieldNumber(index *Const) (uint64, bool) {
	if index != nil && len(index.Elems) > 0 {
		index = index.Elems[0]
	}
	if index == nil || index.Kind != ConstInt && index.Kind != ConstZero {
		return 0, false
	}
	return index.Bits, index.Big == nil
}

// ConstantGEP returns the constant that a getelementptr is when its operands are an address
// in a global and integers, or nil if they are not.
func (f *Func) ConstantGEP(gep *Value, flags Flags, operands []*Value) *Value {
	const longestBase = 512 // each step is written around the one before
	base := operands[0].Const
	if base == nil || base.Kind != ConstAddress || base.Undefined || base.Global.ThreadLocal || gep.Type.Kind != PointerType ||
		len(base.spelling) > longestBase || gep.Elem.isScalable() {
		return nil
	}
	args := make([]*Const, len(operands))
	for i, x := range operands {
		if x.Const == nil {
			return nil
		}
		args[i] = x.Const
	}
	c := NewExpression(gep.Type, &Expression{Op: OpGEP, Flags: flags, Elem: gep.Elem, Args: args}, "")
	if c.Kind != ConstAddress {
		return nil
	}
	return f.Const(c)
}

// isScalable reports whether t is or holds a scalable vector, which no constant expression may step through.
func (t *Type) isScalable() bool {
	if t.Size >= 0 {
		return false
	}
	return t.Scalable || t.Kind == ArrayType && t.Elem.isScalable() || slices.ContainsFunc(t.Fields, func(field *Type) bool { return field.Scalable })
}

// Place is an address in a global, with its offset under each candidate layout.
type Place struct {
	Global  *Global
	Offsets PerLayout
}

// offsetFrom makes c the address that some indices lead to from another, if they are all integers.
// If the candidate layouts disagree on it, it only sets c.Place.
func (c *Const) offsetFrom(base *Const, elem *Type, indices []*Const, flagged bool) bool {
	place := Place{base.Global, PerLayout{base.Offset, base.Offset, base.Offset}}
	if base.Place != nil {
		place = *base.Place
	}
	walk, ascends := NewIndexWalk(elem), true
	for _, index := range indices {
		if index.Kind != ConstInt || index.Big != nil {
			return false
		}
		strides, fixed, ok := walk.StepPerLayout(index)
		if !ok {
			return false
		}
		for i := range place.Offsets {
			place.Offsets[i] += strides[i]*index.Signed() + fixed[i]
		}
		ascends = ascends && index.Signed() >= 0 && index.Signed() < 1<<31
	}
	offset := place.Offsets[0]
	if base.Place != nil || place.Offsets != (PerLayout{offset, offset, offset}) {
		c.Place = &Place{place.Global, place.Offsets}
		return false
	}
	c.Kind, c.Global, c.Offset = ConstAddress, base.Global, offset
	inside := ascends && base.Offset >= 0 && c.Offset >= 0 && c.Offset <= c.Global.Type.Size && !c.Global.MayBeNull
	c.Undefined = c.Undefined || flagged && !inside
	return true
}

// FlagsForwards are those of a getelementptr that goes forwards within one object.
const FlagsForwards = FlagInBounds | FlagNUSW | FlagNUW

// AlignAt returns the alignment of the address some bytes past one that has an alignment.
func AlignAt(align, offset int64) int64 {
	both := align | offset
	return both & -both
}

// Base returns the pointer that v is computed from by a few getelementptrs and casts.
func (v *Value) Base() *Value {
	const mostSteps = 32
	for i := 0; i < mostSteps && (v.Op == OpGEP || v.Op == OpBitCast || v.Op == OpAddrSpaceCast); i++ {
		v = v.Operand(0)
	}
	return v
}
