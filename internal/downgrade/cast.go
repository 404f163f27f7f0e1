package downgrade

import "github.com/llopt/llopt/llirext/ssa"

type castKey struct {
	x  *ssa.Value
	to *ssa.Type
}

// typeOf returns the type of an operand after the rewrite, if nothing demands another.
func (f *function) typeOf(x *ssa.Value) *ssa.Type {
	if x.Const == nil {
		return x.Type
	}
	if x.Const.Kind == ssa.ConstAddress {
		return f.d.natural(x.Const).Typ
	}
	return f.d.typ(x.Type)
}

func (f *function) castOperands(v *ssa.Value) {
	if v.Call != nil {
		f.castArguments(v)
		return
	}
	// Some demands depend on operands, so none may change before all are known.
	var room [4]*ssa.Type
	wants := room[:0]
	for i := range v.NumOperands() {
		wants = append(wants, f.demanded(v, i))
	}
	for i, want := range wants {
		f.castOperand(v, i, want)
	}
}

// demanded returns the type that operand i of an instruction other than a call must have.
func (f *function) demanded(v *ssa.Value, i int) *ssa.Type {
	d, x := f.d, v.Operand(i)
	if x.Type.Scalar().Kind != ssa.PointerType {
		return d.typ(x.Type)
	}
	switch v.Op {
	case ssa.OpGEP:
		return d.pointerTo(v.Elem, x.Type)
	case ssa.OpStore:
		if i == 0 {
			return d.typ(x.Type)
		}
		return d.pointerTo(d.typ(v.AccessType()), x.Type)
	case ssa.OpLoad, ssa.OpCmpXchg, ssa.OpAtomicRMW:
		if i == 0 {
			return d.pointerTo(d.typ(v.AccessType()), x.Type)
		}
		return d.typ(v.AccessType())
	case ssa.OpICmp:
		return f.typeOf(v.Operand(0))
	case ssa.OpPhi, ssa.OpSelect, ssa.OpFreeze, ssa.OpInsertElement, ssa.OpExtractElement, ssa.OpShuffleVector:
		return d.types.Shaped(x.Type, v.Type.Scalar())
	case ssa.OpInsertValue:
		member := v.Type
		for _, index := range v.Indices {
			member = member.Member(index)
		}
		return member
	case ssa.OpRet:
		return f.Type.Elem
	case ssa.OpLandingPad:
		return d.typ(x.Type)
	}
	return f.typeOf(x)
}

func (f *function) castOperand(v *ssa.Value, i int, want *ssa.Type) {
	switch x := v.Operand(i); {
	case x.IsConst(ssa.ConstMetadata):
		arg := f.d.metadataArg(*x.Const.Metadata)
		if arg.Node == nil && x.Const.Metadata.Node != nil {
			f.d.refuse("debug info as an argument")
		}
		f.SetOperand(v, i, f.Const(ssa.NewConst(ssa.Const{Kind: ssa.ConstMetadata, Typ: x.Type, Metadata: &arg}, x.Const.Ident()+" ")))
	case x.Const != nil:
		if c := f.d.constant(x.Const, want); c != x.Const {
			f.SetOperand(v, i, f.Const(c))
		}
	case x.Type != want:
		f.SetOperand(v, i, f.cast(x, want, v))
	}
}

// cast returns a pointer as another type, for a user. The cast comes right after the definition,
// where it serves all users, phis included.
func (f *function) cast(x *ssa.Value, to *ssa.Type, user *ssa.Value) *ssa.Value {
	key := castKey{x, to}
	if known := f.casts[key]; known != nil {
		return known
	}
	place, behalf := x.Next(), x
	switch x.Op {
	case ssa.OpParam:
		place, behalf = f.Entry().First(), user
	case ssa.OpPhi:
		place = x.Block.FirstNonPhi()
		if place.Op.IsPad() {
			place = place.Next()
		}
	}
	if place == nil { // An invoke or a catchswitch ends the block. Such a value is an i8*, as every phi is.
		return f.Before(user).Cast(ssa.OpBitCast, x, to)
	}
	f.casts[key] = f.Before(place).For(behalf).Cast(ssa.OpBitCast, x, to)
	return f.casts[key]
}
