package ssa

// This file is for the calls of memset, memcpy and memmove: the transfers.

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

// MemCopy copies some bytes between places that are the same or do not overlap. It may return nil, as [Builder.Intrinsic] does.
func (b Builder) MemCopy(to *Value, toAlign int64, from *Value, fromAlign int64, size *Value) *Value {
	return b.copy("memcpy", to, toAlign, from, fromAlign, size)
}

// MemMove is [Builder.MemCopy] for places that may overlap.
func (b Builder) MemMove(to *Value, toAlign int64, from *Value, fromAlign int64, size *Value) *Value {
	return b.copy("memmove", to, toAlign, from, fromAlign, size)
}

func (b Builder) copy(name string, to *Value, toAlign int64, from *Value, fromAlign int64, size *Value) *Value {
	to, from = b.PointerTo(b.types().I8, to), b.PointerTo(b.types().I8, from)
	attrs := AttrList{Params: []*AttrSet{AlignSet(toAlign), AlignSet(fromAlign)}}
	return b.Intrinsic(name, []*Type{to.Type, from.Type, size.Type}, b.types().Void, attrs, to, from, size, b.f.Bool(false))
}

// MemSet fills some bytes with an i8. It may return nil, as [Builder.Intrinsic] does.
func (b Builder) MemSet(to *Value, align int64, fill, size *Value) *Value {
	to = b.PointerTo(b.types().I8, to)
	attrs := AttrList{Params: []*AttrSet{AlignSet(align)}}
	return b.Intrinsic("memset", []*Type{to.Type, size.Type}, b.types().Void, attrs, to, fill, size, b.f.Bool(false))
}
