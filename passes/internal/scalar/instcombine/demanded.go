package instcombine

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
)

// maxDemandDepth bounds the operations through which demanded bits are followed.
const maxDemandDepth = 4

// upTo returns the bits up to the highest of some, which are all that a sum or a product needs of its operands.
func upTo(demanded uint64) uint64 { return 1<<bits.Len64(demanded) - 1 }

// demandedOf returns the bits of operand i that decide some bits of v, if that is known.
func demandedOf(v *ssa.Value, i int, demanded uint64) (uint64, bool) {
	from := v.Operand(i).Type
	if !from.IsInt() {
		return 0, false
	}
	switch v.Op {
	case ssa.OpTrunc, ssa.OpZExt, ssa.OpXor:
		return demanded & from.Mask(), true
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul:
		return upTo(demanded), true
	case ssa.OpSelect:
		return demanded, i > 0
	case ssa.OpAnd, ssa.OpOr:
		n, constant := v.Operand(1 - i).Int()
		if constant && v.Op == ssa.OpAnd {
			return demanded & n, true
		}
		return demanded &^ n, true
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		_, n, ok := shiftOf(v, v.Op)
		switch {
		case !ok || i > 0:
			return 0, false
		case v.Op == ssa.OpShl:
			return demanded >> n, true
		case v.Op == ssa.OpAShr && demanded&^(from.Mask()>>n) != 0:
			return demanded<<n&from.Mask() | signBit(from), true
		}
		return demanded << n & from.Mask(), true
	}
	return 0, false
}

// bypass returns an operand of v that has the same demanded bits as v, or nil.
func (p *Pass) bypass(v *ssa.Value, demanded uint64) *ssa.Value {
	switch v.Op {
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpAdd, ssa.OpSub:
	case ssa.OpZExt, ssa.OpSExt:
		narrow := v.Operand(0)
		if narrow.Op == ssa.OpTrunc && narrow.Operand(0).Type == v.Type && demanded <= narrow.Type.Mask() {
			return narrow.Operand(0)
		}
		return nil
	default:
		return nil
	}
	x, y := operands(v)
	a, b := p.simp.Range(x), p.simp.Range(y)
	idleX, idleY := a.Zero, b.Zero // the bits in which an operand does nothing
	switch v.Op {
	case ssa.OpAnd:
		idleX, idleY = a.One|b.Zero, b.One|a.Zero
	case ssa.OpOr:
		idleX, idleY = a.Zero|b.One, b.Zero|a.One
	case ssa.OpAdd, ssa.OpSub:
		demanded = upTo(demanded)
	}
	switch {
	case demanded&^idleY == 0:
		return x
	case demanded&^idleX == 0 && v.Op != ssa.OpSub:
		return y
	}
	return nil
}

// cheaper returns a value that has the same demanded bits as v and is simpler,  or nil. It is for one use of v: any other keeps v.
func (p *Pass) cheaper(v *ssa.Value, demanded uint64, depth int) *ssa.Value {
	if !v.IsInstruction() || demanded == v.Type.Mask() {
		return nil
	}
	if x := p.bypass(v, demanded); x != nil {
		return x
	}
	if !v.HasOneUse() || depth == maxDemandDepth {
		return nil
	}
	if v.Op == ssa.OpSExt && demanded <= v.Operand(0).Type.Mask() {
		return p.cast(ssa.OpZExt, 0, v.Operand(0), v.Type)
	}
	if v.Op == ssa.OpSub && v.Operand(0).IsConst(ssa.ConstInt) && !v.Operand(0).IsZero() && v.Operand(0).Const.Bits&upTo(demanded) == 0 {
		return p.neg(0, v.Operand(1))
	}
	if x, n, ok := shiftOf(v, ssa.OpAShr); ok && demanded <= v.Type.Mask()>>n {
		return p.withConst(ssa.OpLShr, v.Flags, x, n)
	}
	return p.withCheaperOperand(v, demanded, depth+1)
}

// withCheaperOperand returns a copy of v with a simpler operand, or nil. The copy has no flags, since they speak of all bits.
func (p *Pass) withCheaperOperand(v *ssa.Value, demanded uint64, depth int) *ssa.Value {
	if !v.Op.IsPure() {
		return nil
	}
	for i := range v.NumOperands() {
		needed, ok := demandedOf(v, i, demanded)
		if !ok {
			continue
		}
		if x := p.cheaper(v.Operand(i), needed, depth); x != nil {
			spec, args := v.Spec(), v.Operands()
			spec.Flags, args[i] = 0, x
			return p.builder().Insert(spec, args...)
		}
	}
	return nil
}

// What only computes bits that a mask, a shift or a trunc drops is left out.
func dropUnusedBits(p *Pass, v *ssa.Value) *ssa.Value {
	// These flags say that the dropped bits are of a kind, which is worth more.
	if v.Flags&(nuw|nsw|exact) != 0 && v.Op != ssa.OpTrunc {
		return nil
	}
	return p.withCheaperOperand(v, v.Type.Mask(), 0)
}
