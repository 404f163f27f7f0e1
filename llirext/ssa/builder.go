package ssa

import "strconv"

// Builder makes instructions, one after the other, before a given one. It works out their types, writes only
// flags that the module's release can read, and casts typed pointers where an operand needs it.
// [Func.Insert] makes the rarer instructions, and [Func.Terminate] the terminators.
type Builder struct {
	f              *Func
	before, behalf *Value
}

// Before returns a builder that inserts before an instruction, and on its behalf.
func (f *Func) Before(v *Value) Builder { return Builder{f, v, v} }

// For returns the builder with another instruction to lend its name and its location.
func (b Builder) For(behalf *Value) Builder {
	b.behalf = behalf
	return b
}

// Insert makes the instruction that a spec describes.
func (b Builder) Insert(spec Spec, operands ...*Value) *Value {
	spec.For, spec.Flags = b.behalf, b.f.writable(spec.Op, spec.Flags)
	return b.f.Insert(spec, b.before, operands...)
}

func (b Builder) types() *Types { return b.f.Module.Types }

// Binary makes an arithmetic or logical operation.
func (b Builder) Binary(op Op, flags Flags, x, y *Value) *Value {
	return b.Insert(Spec{Op: op, Flags: flags, Type: x.Type}, x, y)
}

// Not flips every bit of a scalar integer.
func (b Builder) Not(x *Value) *Value { return b.Binary(OpXor, 0, x, b.f.AllOnes(x.Type)) }

// Compare makes an icmp, or an fcmp if the operands are floating point.
func (b Builder) Compare(pred Pred, x, y *Value) *Value {
	op := OpICmp
	if x.Type.Scalar().Kind == FloatType {
		op = OpFCmp
	}
	return b.Insert(Spec{Op: op, Pred: pred, Type: b.types().Shaped(x.Type, b.types().Bool)}, x, b.Cast(OpBitCast, y, x.Type))
}

// Cast converts x to a type, unless it has that type already.
func (b Builder) Cast(op Op, x *Value, t *Type) *Value {
	if x.Type == t {
		return x
	}
	return b.Insert(Spec{Op: op, Type: t}, x)
}

// Resize truncates an integer to a type, or widens it by extend, which is OpZExt or OpSExt.
func (b Builder) Resize(extend Op, x *Value, t *Type) *Value {
	if x.Type.Scalar().Bits > t.Scalar().Bits {
		return b.Cast(OpTrunc, x, t)
	}
	return b.Cast(extend, x, t)
}

// Select chooses between two values.
func (b Builder) Select(cond, yes, no *Value) *Value {
	return b.Insert(Spec{Op: OpSelect, Type: yes.Type}, cond, yes, no)
}

// Freeze makes a freeze.
func (b Builder) Freeze(x *Value) *Value { return b.Insert(Spec{Op: OpFreeze, Type: x.Type}, x) }

// ExtractValue takes a member of a struct or an array.
func (b Builder) ExtractValue(of *Value, indices ...uint64) *Value {
	t := of.Type
	for _, i := range indices {
		t = t.Member(i)
	}
	return b.Insert(Spec{Op: OpExtractValue, Type: t, Indices: indices}, of)
}

// InsertValue replaces a member of a struct or an array.
func (b Builder) InsertValue(into, x *Value, indices ...uint64) *Value {
	return b.Insert(Spec{Op: OpInsertValue, Type: into.Type, Indices: indices}, into, x)
}

// PointerTo returns a pointer as one to a type. With opaque pointers that is the pointer itself.
func (b Builder) PointerTo(elem *Type, pointer *Value) *Value {
	if pointer.Type.Kind != PointerType {
		return pointer
	}
	return b.Cast(OpBitCast, pointer, b.types().Pointer(elem, pointer.Type.AddrSpace))
}

// GEP makes a getelementptr.
func (b Builder) GEP(flags Flags, elem *Type, base *Value, indices ...*Value) *Value {
	walk, lanes := NewIndexWalk(elem), base.Type
	for _, index := range indices {
		walk.Step(index.Const)
		if index.Type.Kind == VectorType {
			lanes = index.Type
		}
	}
	t := b.types().Shaped(lanes, b.types().Pointer(walk.Type, base.Type.Scalar().AddrSpace))
	return b.Insert(Spec{Op: OpGEP, Flags: flags, Elem: elem, Type: t}, append([]*Value{b.PointerTo(elem, base)}, indices...)...)
}

// Offset returns the address some bytes past a pointer. With typed pointers it may point to any type.
func (b Builder) Offset(flags Flags, pointer *Value, bytes int64) *Value {
	if bytes == 0 {
		return pointer
	}
	index := b.types().Int(b.f.Module.Layout.IndexBits(pointer.Type))
	return b.GEP(flags, b.types().I8, pointer, b.f.Number(index, uint64(bytes)))
}

// Alloca makes a stack slot. An alignment of 0 is the type's.
func (b Builder) Alloca(t *Type, align int64) *Value {
	return b.Insert(Spec{Op: OpAlloca, Elem: t, Align: align, Type: b.types().Pointer(t, b.f.Module.Layout.AllocaSpace())})
}

// Load makes a plain load.
func (b Builder) Load(t *Type, address *Value, align int64) *Value {
	return b.Insert(Spec{Op: OpLoad, Type: t, Align: align}, b.PointerTo(t, address))
}

// Store makes a plain store.
func (b Builder) Store(x, address *Value, align int64) *Value {
	return b.Insert(Spec{Op: OpStore, Type: b.types().Void, Align: align}, x, b.PointerTo(x.Type, address))
}

// Call calls a function, by its convention.
func (b Builder) Call(callee *Global, attrs AttrList, args ...*Value) *Value {
	return b.call(callee, callee.Type, attrs, args)
}

func (b Builder) call(callee *Global, signature *Type, attrs AttrList, args []*Value) *Value {
	spec := Spec{Op: OpCall, Type: signature.Elem, Site: &CallSite{Attrs: attrs, Convention: callee.Convention}}
	if signature.Variadic {
		spec.Elem = signature
	}
	return b.Insert(spec, append([]*Value{b.f.Const(b.f.Module.NewAddress(callee))}, args...)...)
}

// Intrinsic calls llvm.name, overloaded on some types, and declares it if the module does not.
// It returns nil, and does nothing, if the module declares that name with another type.
func (b Builder) Intrinsic(name string, overloads []*Type, result *Type, attrs AttrList, args ...*Value) *Value {
	name = "llvm." + name
	for _, t := range overloads {
		name += "." + t.Mangled()
	}
	params := make([]*Type, len(args))
	for i, x := range args {
		params[i] = x.Type
	}
	signature := b.types().Function(result, params, false)
	callee := b.f.Module.Declare(name, signature)
	if callee == nil {
		return nil
	}
	return b.call(callee, signature, attrs, args)
}

// Mangled spells a scalar or a vector as it is in the name of an intrinsic.
func (t *Type) Mangled() string {
	switch {
	case t.Kind == PointerType && t.Elem == nil:
		return "p" + strconv.Itoa(int(t.AddrSpace))
	case t.Kind == PointerType:
		return "p" + strconv.Itoa(int(t.AddrSpace)) + t.Elem.Mangled()
	case t.Kind == VectorType && t.Scalable:
		return "nxv" + strconv.FormatInt(t.Len, 10) + t.Elem.Mangled()
	case t.Kind == VectorType:
		return "v" + strconv.FormatInt(t.Len, 10) + t.Elem.Mangled()
	case t.name == "bfloat":
		return "bf16"
	case t.name == "ppc_fp128":
		return "ppcf128"
	case t.Kind == FloatType:
		return "f" + strconv.FormatInt(t.Bits, 10)
	}
	return t.String()
}

// AlignSet returns the attribute of a pointer that has an alignment.
func AlignSet(align int64) *AttrSet {
	if align <= 1 {
		return nil
	}
	return NewAttrSet(Attribute{Name: "align", Value: strconv.FormatInt(align, 10)})
}

// Pointer returns a pointer as one of another type or address space.
func (b Builder) Pointer(pointer *Value, t *Type) *Value {
	if pointer.Type.AddrSpace != t.AddrSpace {
		return b.Cast(OpAddrSpaceCast, pointer, t)
	}
	return b.Cast(OpBitCast, pointer, t)
}
