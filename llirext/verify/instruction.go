package verify

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// instruction checks the rules of one opcode, beyond [ssa.Value.TypeError].
func (c *funcChecker) instruction(v *ssa.Value) {
	if v.Flags&ssa.FlagFastMath != 0 && !v.Op.IsFloating() && !isFloating(v.Type) {
		c.failf("fast-math flags need a floating-point result, but this %s has type %s", v.Op, v.Type)
	}
	switch v.Op {
	case ssa.OpLoad, ssa.OpStore, ssa.OpCmpXchg, ssa.OpAtomicRMW:
		c.needSize(v, v.AccessType())
		if v.Ordering != ssa.NotAtomic {
			c.atomic(v)
		}
	case ssa.OpAlloca:
		c.needSize(v, v.Elem)
	case ssa.OpGEP:
		if v.NumOperands() > 1 {
			c.needSize(v, v.Elem)
		}
	case ssa.OpCall, ssa.OpInvoke, ssa.OpCallBr:
		c.call(v)
	case ssa.OpPhi, ssa.OpSelect:
		if isMetadataOrToken(v.Type) {
			c.failf("a %s cannot have type %s", v.Op, v.Type)
		}
	case ssa.OpFence:
		if !v.Ordering.Acquires() && !v.Ordering.Releases() {
			c.failf("a fence is acquire, release, acq_rel or seq_cst, not %s", v.Ordering)
		}
	case ssa.OpShuffleVector:
		c.shuffleMask(v)
	case ssa.OpSwitch:
		c.cases(v)
	case ssa.OpLandingPad, ssa.OpResume, ssa.OpCatchSwitch, ssa.OpCatchPad, ssa.OpCleanupPad, ssa.OpCatchRet, ssa.OpCleanupRet:
		c.exceptionHandling(v)
	}
}

func isMetadataOrToken(t *ssa.Type) bool {
	return t.Kind == ssa.MetadataType || t.Kind == ssa.TokenType
}

// isFloating reports whether t is made of floating-point numbers alone.
func isFloating(t *ssa.Type) bool {
	switch t.Kind {
	case ssa.VectorType, ssa.ArrayType:
		return isFloating(t.Elem)
	case ssa.StructType:
		return len(t.Fields) > 0 && isFloating(t.Fields[0]) && !slices.ContainsFunc(t.Fields, func(field *ssa.Type) bool { return field != t.Fields[0] })
	}
	return t.Kind == ssa.FloatType
}

// hasSize reports whether a value of type t can be in memory.
func hasSize(t *ssa.Type) bool {
	switch t.Kind {
	case ssa.VoidType, ssa.FuncType, ssa.LabelType, ssa.MetadataType, ssa.TokenType:
		return false
	case ssa.ArrayType:
		return t.Size > 0 || hasSize(t.Elem)
	case ssa.StructType:
		return t.Size > 0 || !t.IsOpaque() && !hasUnsizedField(t, map[*ssa.Type]bool{})
	}
	return true
}

// hasUnsizedField looks at each struct once, since one may be a field of another many times over.
func hasUnsizedField(t *ssa.Type, seen map[*ssa.Type]bool) bool {
	seen[t] = true
	return slices.ContainsFunc(t.Fields, func(field *ssa.Type) bool {
		for field.Kind == ssa.ArrayType {
			field = field.Elem
		}
		return field.IsOpaque() || field.Kind == ssa.TokenType || field.Kind == ssa.StructType && !seen[field] && hasUnsizedField(field, seen)
	})
}

func (c *funcChecker) needSize(v *ssa.Value, t *ssa.Type) {
	if t.Size <= 0 && c.sized.isNew(t, t.ID) && !hasSize(t) {
		c.failf("%s needs a type that has a size, and %s has none", v.Op, t)
	}
}

func (c *funcChecker) atomic(v *ssa.Value) {
	t := v.AccessType()
	lane := t.Scalar()
	isPlainAccess := v.Op == ssa.OpLoad || v.Op == ssa.OpStore
	takesFloat := strings.HasPrefix(v.Operation, "f")
	switch {
	case isPlainAccess && !v.StatesAlign():
		c.failf("an atomic %s needs an alignment", v.Op)
	case v.Op == ssa.OpLoad && (v.Ordering == ssa.Release || v.Ordering == ssa.AcqRel),
		v.Op == ssa.OpStore && (v.Ordering == ssa.Acquire || v.Ordering == ssa.AcqRel),
		!isPlainAccess && (v.Ordering == ssa.UnorderedAtomic || v.Success == ssa.UnorderedAtomic):
		c.failf("an atomic %s cannot be %s", v.Op, v.Ordering)
	case v.Failure == ssa.UnorderedAtomic || v.Failure == ssa.Release || v.Failure == ssa.AcqRel:
		c.failf("the failure of a cmpxchg cannot be %s", v.Failure)
	case t.IsAggregate(), v.Op == ssa.OpCmpXchg && lane.Kind == ssa.FloatType:
		c.failf("an atomic %s cannot have type %s", v.Op, t)
	case v.Op == ssa.OpAtomicRMW && v.Operation != "xchg" && (takesFloat != (lane.Kind == ssa.FloatType) || lane.Kind == ssa.PointerType):
		c.failf("atomicrmw %s cannot have type %s", v.Operation, t)
	case lane.Kind != ssa.PointerType && (t.Bits < 8 || bits.OnesCount64(uint64(t.Bits)) != 1):
		c.failf("the size of an atomic access is a power of two bytes, and that of %s is not", t)
	}
}

func (c *funcChecker) shuffleMask(v *ssa.Value) {
	mask, lanes := v.Operand(2), 2*uint64(v.Operand(0).Type.Len)
	if mask.Const == nil || mask.Type.Elem != c.m.Types.I32 || mask.Type.Scalable != v.Operand(0).Type.Scalable {
		c.failf("the mask of a shufflevector is a constant vector of i32, not %s %s", mask.Type, c.f.Spell(mask))
	}
	for _, index := range mask.Const.Elems {
		if index.Kind == ssa.ConstInt && index.Bits >= lanes {
			c.failf("the mask names lane %s, but the operands have %d together", index.Ident(), lanes)
		}
	}
}

func (c *funcChecker) cases(v *ssa.Value) {
	seen := make(map[*ssa.Value]bool, v.NumOperands())
	for i := 1; i < v.NumOperands(); i++ {
		value := v.Operand(i)
		if seen[value] || !value.IsConst(ssa.ConstInt) && !value.IsConst(ssa.ConstOpaque) && !value.IsConst(ssa.ConstZero) {
			c.at = v.Use(i).Offset()
			c.failf("the cases of a switch must be different constants")
		}
		seen[value] = true
	}
}
