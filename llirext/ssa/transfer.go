package ssa

// FlagsForwards are those of a getelementptr that goes forwards within one object.
const FlagsForwards = FlagInBounds | FlagNUSW | FlagNUW

// AlignAt returns the alignment of the address some bytes past one that has an alignment.
func AlignAt(align, offset int64) int64 {
	both := align | offset
	return both & -both
}

// Pointer returns a pointer as one of another type or address space.
func (b Builder) Pointer(pointer *Value, t *Type) *Value {
	if pointer.Type.AddrSpace != t.AddrSpace {
		return b.Cast(OpAddrSpaceCast, pointer, t)
	}
	return b.Cast(OpBitCast, pointer, t)
}

// Transfer makes a memset, memcpy or memmove like another, on other bytes. For a memset, from is the byte and fromAlign is 0.
// It keeps the alias scopes.
func (b Builder) Transfer(like, to *Value, toAlign int64, from *Value, fromAlign, size int64) *Value {
	spec := like.Spec()
	spec.Site = &CallSite{Convention: spec.Site.Convention, Attrs: AttrList{Params: []*AttrSet{AlignSet(toAlign), AlignSet(fromAlign)}}}
	spec.Attachments = like.Attachments.Only(MDScope, MDNoAlias)
	to = b.Pointer(to, like.Operand(1).Type)
	if like.Is(IntrinsicMemCopy) {
		from = b.Pointer(from, like.Operand(2).Type)
	}
	return b.Insert(spec, like.Operand(0), to, from, b.f.Number(like.Operand(3).Type, uint64(size)), like.Operand(4))
}

// Length returns how many bytes a memset, memcpy or memmove writes, if that is a constant.
func (v *Value) Length() (int64, bool) {
	n, known := v.Operand(3).Int()
	return int64(n), known && n < MaxSize
}

// Base returns the pointer that v is computed from by a few getelementptrs and casts.
func (v *Value) Base() *Value {
	const mostSteps = 32
	for i := 0; i < mostSteps && (v.Op == OpGEP || v.Op == OpBitCast || v.Op == OpAddrSpaceCast); i++ {
		v = v.Operand(0)
	}
	return v
}

// SlotSizes returns how many bytes an alloca has under each candidate layout, if that is a constant.
func (v *Value) SlotSizes() (PerLayout, bool) {
	sizes, count, known := v.Elem.strides, uint64(1), true
	if v.NumOperands() > 0 {
		count, known = v.Operand(0).Int()
	}
	for i := range sizes {
		known = known && count < 1<<30 && sizes[i] >= 0 && sizes[i] < 1<<31
		sizes[i] *= int64(count)
	}
	return sizes, known
}

// Access returns how a call may access memory through an argument, by the attributes of both.
func (u *Use) Access() ModRef {
	how := u.user.Call.Attrs.Memory().On(ArgMem)
	if u.Attrs()&AttrNoRead != 0 {
		how &^= Ref
	}
	if u.Attrs()&AttrNoWrite != 0 {
		how &^= Mod
	}
	return how
}
