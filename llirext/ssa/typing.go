package ssa

import "fmt"

// TypeError says what is wrong with the types of an instruction, or returns "".
func (v *Value) TypeError() string {
	if v.wellTyped() {
		return ""
	}
	if v.Call != nil {
		return v.signatureError()
	}
	operands := make([]*Type, len(v.ops))
	for i := range v.ops {
		operands[i] = v.ops[i].def.Type
	}
	problem := fmt.Sprintf("%s cannot have operands of type %v", v.Op, operands)
	if v.Type.Kind != VoidType {
		problem += fmt.Sprintf(" and a result of type %s", v.Type)
	}
	return problem
}

func sameLanes(a, b *Type) bool {
	return (a.Kind == VectorType) == (b.Kind == VectorType) && (a.Kind != VectorType || a.Len == b.Len && a.Scalable == b.Scalable)
}

func (v *Value) wellTyped() bool {
	t := func(i int) *Type { return v.ops[i].def.Type }
	lane := func(i int, kind TypeKind) bool { return t(i).Scalar().Kind == kind }
	switch {
	case v.Op.IsCast():
		return CanCast(v.Op, t(0), v.Type)
	case v.Op.IsBinary() && (!t(0).Matches(t(1)) || !v.Op.IsCompare() && t(0) != v.Type):
		return false
	case v.Op.IsFloating():
		return lane(0, FloatType)
	case v.Op == OpICmp:
		return lane(0, IntType) || lane(0, PointerType)
	case v.Op.IsBinary():
		return lane(0, IntType)
	}
	switch v.Op {
	case OpSelect:
		return t(0).Scalar().IsBool() && (t(0).Kind != VectorType || sameLanes(t(0), t(1))) && t(1).Matches(t(2))
	case OpGEP:
		for i := range v.ops {
			if t(i).Kind == VectorType && !sameLanes(t(i), v.Type) || i > 0 && !lane(i, IntType) {
				return false
			}
		}
		return lane(0, PointerType)
	case OpExtractElement:
		return t(0).Kind == VectorType && t(1).Kind == IntType
	case OpInsertElement:
		return t(0).Kind == VectorType && t(0).Elem.Matches(t(1)) && t(2).Kind == IntType
	case OpShuffleVector:
		return t(0).Kind == VectorType && t(0).Matches(t(1)) && t(2).Kind == VectorType && lane(2, IntType)
	case OpLoad, OpAtomicRMW, OpIndirectBr:
		return t(0).Kind == PointerType && v.Type.Kind != LabelType && v.Type.Kind != MetadataType
	case OpStore:
		return t(1).Kind == PointerType && t(0).Kind != LabelType && t(0).Kind != MetadataType
	case OpCmpXchg:
		return t(0).Kind == PointerType && t(1).Matches(t(2))
	case OpAlloca:
		return len(v.ops) == 0 || len(v.ops) == 1 && t(0).Kind == IntType
	case OpCondBr:
		return t(0).IsBool()
	case OpSwitch:
		return t(0).Kind == IntType || t(0).Kind == OtherType
	case OpPhi:
		for i := range v.ops {
			if !v.Type.Matches(t(i)) {
				return false
			}
		}
	}
	return v.Call == nil || v.signatureError() == ""
}

// signatureError checks a call's arguments against the signature written before its callee.
func (v *Value) signatureError() string {
	if v.Elem == nil {
		return ""
	}
	params, args := v.Elem.Fields, int(v.Call.NumArgs)
	if args < len(params) || args > len(params) && !v.Elem.Variadic {
		return fmt.Sprintf("expected the arguments of %s, but their number is %d", v.Elem, args)
	}
	for i, want := range params {
		if found := v.ops[i+1].def.Type; !want.Matches(found) {
			return fmt.Sprintf("expected %s as argument %d, found %s", want, i+1, found)
		}
	}
	return ""
}

// CanCast reports whether op converts one type to another.
func CanCast(op Op, from, to *Type) bool {
	a, b := from.Scalar(), to.Scalar()
	converts := func(source, result TypeKind) bool { return a.Kind == source && b.Kind == result && sameLanes(from, to) }
	switch op {
	case OpTrunc:
		return converts(IntType, IntType) && a.Bits > b.Bits
	case OpZExt, OpSExt:
		return converts(IntType, IntType) && a.Bits < b.Bits
	case OpFPTrunc:
		return converts(FloatType, FloatType) && a.Bits > b.Bits
	case OpFPExt:
		return converts(FloatType, FloatType) && a.Bits < b.Bits
	case OpFPToUI, OpFPToSI:
		return converts(FloatType, IntType)
	case OpUIToFP, OpSIToFP:
		return converts(IntType, FloatType)
	case OpPtrToInt, OpPtrToAddr:
		return converts(PointerType, IntType)
	case OpIntToPtr:
		return converts(IntType, PointerType)
	case OpAddrSpaceCast:
		return converts(PointerType, PointerType) && a.AddrSpace != b.AddrSpace
	}
	switch {
	case from.IsAggregate() || to.IsAggregate() || to.Kind == VoidType || to.Kind == FuncType:
		return false
	case a.Kind == OtherType || b.Kind == OtherType:
		return true
	case (a.Kind == PointerType) != (b.Kind == PointerType) || a.AddrSpace != b.AddrSpace || from.Scalable != to.Scalable:
		return false
	}
	return max(from.Len, 1)*a.Bits == max(to.Len, 1)*b.Bits
}
