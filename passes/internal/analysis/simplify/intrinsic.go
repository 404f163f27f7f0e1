package simplify

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
)

// Overflowing returns the operation of an llvm.*.with.overflow, and whether it is signed.
func Overflowing(v *ssa.Value) (op ssa.Op, signed, ok bool) {
	if v.Call == nil {
		return 0, false, false
	}
	return v.Call.Intrinsic.Overflowing()
}

func (s *Simplifier) intrinsic(e *Expr) *ssa.Value {
	id := e.Inst.Call.Intrinsic
	if op, signed, ok := Overflowing(e.Inst); ok {
		return s.overflow(op, signed, e.Args[1], e.Args[2], e.Type)
	}
	wins, isExtreme := id.Extreme()
	switch {
	case id == ssa.IntrinsicExpect && e.Args[1].Const != nil: // otherwise it is a hint that must stay
		return e.Args[1]
	case !isExtreme && !id.IsUnary() || !e.Type.IsInt():
		return nil
	case isExtreme:
		return s.extreme(wins, e.Args[1], e.Args[2])
	}
	n, ok := e.Args[1].Int()
	if !ok {
		return nil
	}
	width := int(e.Type.Bits)
	switch id {
	case ssa.IntrinsicAbs:
		signed := e.Args[1].Const.Signed()
		n = uint64(max(signed, -signed))
	case ssa.IntrinsicCtPop:
		n = uint64(bits.OnesCount64(n))
	case ssa.IntrinsicCtLZ:
		n = uint64(width - bits.Len64(n))
	case ssa.IntrinsicCtTZ:
		n = uint64(min(bits.TrailingZeros64(n), width))
	default:
		n = bits.ReverseBytes64(n) >> (64 - width)
	}
	return s.F.Number(e.Type, n)
}

// extreme simplifies a minimum or maximum whose operands have a known order.
func (s *Simplifier) extreme(wins ssa.Pred, x, y *ssa.Value) *ssa.Value {
	for range 2 {
		if s.Compare(wins|ssa.PredEQ, x, y) == facts.TrueUnlessPoison {
			return x
		}
		x, y = y, x
	}
	return nil
}

func (s *Simplifier) overflow(op ssa.Op, signed bool, x, y *ssa.Value, pair *ssa.Type) *ssa.Value {
	if !x.IsConst(ssa.ConstInt) || !y.IsConst(ssa.ConstInt) {
		return nil
	}
	calculate(op, &s.z, load(&s.x, x.Const, signed), load(&s.y, y.Const, signed))
	wrapped := s.F.BigInt(x.Type, &s.z)
	overflows := load(&s.x, wrapped.Const, signed).Cmp(&s.z) != 0
	return s.F.Aggregate(pair, []*ssa.Value{wrapped, s.F.Bool(overflows)})
}
