package llirext

import "fmt"

// illTyped says what is wrong with the types of a shape, or returns "". Every instruction
// that is read or made has a shape, so this is checked once for all that share it.
func (s *Shape) illTyped() string {
	if s.wellTyped() {
		return ""
	}
	problem := fmt.Sprintf("%s cannot have operands of type %v", s.op, s.operands)
	if s.result.Kind != VoidType {
		problem += fmt.Sprintf(" and a result of type %s", s.result)
	}
	return problem
}

// Takes reports whether operand i of v may have type t.
func (v *Value) Takes(i int, t *Type) bool {
	switch {
	case v.Op == OpPhi:
		return v.Type.Matches(t)
	case v.Op == OpSwitch:
		return v.operands[0] == t
	case v.Call != nil && i == 0:
		return t.Kind == PointerType
	}
	return v.operands[i].Matches(t)
}

func sameLanes(a, b *Type) bool {
	return (a.Kind == VectorType) == (b.Kind == VectorType) && (a.Kind != VectorType || a.Len == b.Len && a.Scalable == b.Scalable)
}

func isBool(t *Type) bool { return t.Kind == IntType && t.Bits == 1 }

func (s *Shape) wellTyped() bool {
	t := s.operands
	lane := func(i int, kind TypeKind) bool { return t[i].Scalar().Kind == kind }
	switch {
	case s.op.IsCast():
		return castFits(s.op, t[0], s.result)
	case s.op.IsFloating():
		return lane(0, FloatType)
	case s.op == OpICmp:
		return lane(0, IntType) || lane(0, PointerType)
	case s.op.IsBinary():
		return lane(0, IntType)
	}
	switch s.op {
	case OpSelect:
		return isBool(t[0].Scalar()) && (t[0].Kind != VectorType || sameLanes(t[0], t[1])) && t[1].Matches(t[2])
	case OpGEP:
		for i, index := range t {
			if index.Kind == VectorType && !sameLanes(index, s.result) || i > 0 && !lane(i, IntType) {
				return false
			}
		}
		return lane(0, PointerType)
	case OpExtractElement:
		return t[0].Kind == VectorType && t[1].Kind == IntType
	case OpInsertElement:
		return t[0].Kind == VectorType && t[0].Elem.Matches(t[1]) && t[2].Kind == IntType
	case OpShuffleVector:
		return t[0].Kind == VectorType && t[0].Matches(t[1]) && t[2].Kind == VectorType && lane(2, IntType)
	case OpLoad, OpAtomicRMW, OpIndirectBr:
		return t[0].Kind == PointerType && s.result.Kind != LabelType && s.result.Kind != MetadataType
	case OpStore:
		return t[1].Kind == PointerType && t[0].Kind != LabelType && t[0].Kind != MetadataType
	case OpCmpXchg:
		return t[0].Kind == PointerType && t[1].Matches(t[2])
	case OpAlloca:
		return len(t) == 0 || len(t) == 1 && t[0].Kind == IntType
	case OpCondBr:
		return isBool(t[0])
	case OpSwitch:
		return t[0].Kind == IntType || t[0].Kind == OtherType
	}
	return s.fitsSignature()
}

// fitsSignature checks a call's arguments against the signature written before its callee.
func (s *Shape) fitsSignature() bool {
	if ops[s.op].form != formCall || s.Elem == nil {
		return true
	}
	for i, want := range s.Elem.Fields {
		if i+1 >= len(s.operands) || !want.Matches(s.operands[i+1]) {
			return false
		}
	}
	return true
}

func castFits(op Op, from, to *Type) bool {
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
		return converts(PointerType, PointerType)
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
