package simplify

import (
	"math/big"
	"math/bits"
	"slices"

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
	case !id.IsArithmetic():
		return nil
	case e.Type.IsFloat():
		return s.foldFloatIntrinsic(e)
	case !e.Type.IsInt():
		return nil
	case isExtreme:
		return s.extreme(wins, e.Args[1], e.Args[2])
	case !id.IsUnary():
		return s.foldIntIntrinsic(e)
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

// foldIntIntrinsic evaluates funnel shifts, saturating sums and three-way compares.
func (s *Simplifier) foldIntIntrinsic(e *Expr) *ssa.Value {
	args, t := e.Args[1:], e.Type
	if len(args) < 2 || slices.ContainsFunc(args, func(x *ssa.Value) bool { return !x.IsConst(ssa.ConstInt) }) {
		return nil
	}
	name := e.Inst.IntrinsicName()
	signed := name[0] == 's' // as in scmp and sadd.sat
	x, y := load(&s.x, args[0].Const, signed), load(&s.y, args[1].Const, signed)
	switch name {
	case "scmp", "ucmp":
		return s.F.Number(t, uint64(x.Cmp(y)))
	case "sadd.sat", "uadd.sat":
		return s.saturated(s.z.Add(x, y), t, signed)
	case "ssub.sat", "usub.sat":
		return s.saturated(s.z.Sub(x, y), t, signed)
	case "fshl", "fshr":
		width := uint64(t.Bits)
		left := args[len(args)-1].Const.Bits % width
		if name == "fshr" {
			left = width - left
		}
		return s.F.Number(t, args[0].Const.Bits<<left|args[1].Const.Bits>>(width-left))
	}
	return nil
}

// saturated returns the number of a type that is nearest to z.
func (s *Simplifier) saturated(z *big.Int, t *ssa.Type, signed bool) *ssa.Value {
	wrapped := s.F.BigInt(t, z)
	side := z.Cmp(load(&s.x, wrapped.Const, signed))
	if side == 0 {
		return wrapped
	}
	largest := t.Mask()
	if signed {
		largest >>= 1
	}
	if side > 0 {
		return s.F.Number(t, largest)
	}
	return s.F.Number(t, ^largest)
}
