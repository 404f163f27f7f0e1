package simplify

import (
	"math/bits"

	"github.com/llopt/llopt/llirext"
)

// Overflowing returns the operation of an llvm.*.with.overflow, and whether it is signed.
func Overflowing(v *llirext.Value) (op llirext.Op, signed, ok bool) {
	if v.Call == nil || v.Call.Intrinsic < llirext.SAddOverflow || v.Call.Intrinsic > llirext.UMulOverflow {
		return 0, false, false
	}
	n := v.Call.Intrinsic - llirext.SAddOverflow
	return [...]llirext.Op{llirext.OpAdd, llirext.OpSub, llirext.OpMul}[n/2], n%2 == 0, true
}

func (s *Simplifier) intrinsic(e *Expr) *llirext.Value {
	id := e.Inst.Call.Intrinsic
	if op, signed, ok := Overflowing(e.Inst); ok {
		return s.overflow(op, signed, e.Args[1], e.Args[2], e.Type)
	}
	switch {
	case id == llirext.Expect && e.Args[1].Const != nil: // otherwise it is a hint that must stay
		return e.Args[1]
	case id < llirext.SMax || id > llirext.BSwap || !e.Type.IsInt():
		return nil
	case id <= llirext.UMin:
		return s.extreme(id, e.Args[1], e.Args[2])
	}
	n, ok := e.Args[1].Int()
	if !ok {
		return nil
	}
	width := int(e.Type.Bits)
	switch id {
	case llirext.Abs:
		signed := e.Args[1].Const.Signed()
		n = uint64(max(signed, -signed))
	case llirext.CtPop:
		n = uint64(bits.OnesCount64(n))
	case llirext.CtLZ:
		n = uint64(width - bits.Len64(n))
	case llirext.CtTZ:
		n = uint64(min(bits.TrailingZeros64(n), width))
	default:
		n = bits.ReverseBytes64(n) >> (64 - width)
	}
	return s.f.Number(e.Type, n)
}

// extreme simplifies a minimum or maximum whose operands have a known order.
func (s *Simplifier) extreme(id llirext.Intrinsic, x, y *llirext.Value) *llirext.Value {
	wins := [...]llirext.Pred{llirext.Signed | llirext.GT, llirext.Signed | llirext.LT, llirext.GT, llirext.LT}[id-llirext.SMax]
	for range 2 {
		if holds, known := s.decide(wins|llirext.EQ, x, y); holds && known {
			return x
		}
		x, y = y, x
	}
	return nil
}

func (s *Simplifier) overflow(op llirext.Op, signed bool, x, y *llirext.Value, pair *llirext.Type) *llirext.Value {
	if !x.IsConst(llirext.ConstInt) || !y.IsConst(llirext.ConstInt) {
		return nil
	}
	calculate(op, &s.z, load(&s.x, x.Const, signed), load(&s.y, y.Const, signed))
	wrapped := s.f.BigInt(x.Type, &s.z)
	overflows := load(&s.x, wrapped.Const, signed).Cmp(&s.z) != 0
	return s.f.Aggregate(pair, []*llirext.Value{wrapped, s.f.Bool(overflows)})
}
