package simplify

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
)

func (b Bounds) holds(n uint64, t *ssa.Type) bool {
	signed := ssa.SignExtend(n, t.Bits)
	return n&b.Zero == 0 && ^n&b.One == 0 && n >= b.UMin && n <= b.UMax && signed >= b.SMin && signed <= b.SMax
}

// TestBoundsHoldEveryResult bounds random sets of numbers, and checks each result that the sets can give.
func TestBoundsHoldEveryResult(t *testing.T) {
	var s Simplifier
	f := llvmtest.Func(t, "define void @f() { ret void }")
	s.Reset(f, nil)
	r := rand.New(rand.NewPCG(1, 2))
	ops := []ssa.Op{
		ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem,
		ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpAnd, ssa.OpOr, ssa.OpXor,
	}
	for range 40000 {
		typ := f.Module.Types.Int([]int64{1, 3, 4, 8, 64}[r.IntN(5)])
		some := func() (numbers []uint64, b Bounds) {
			for i := range 1 + r.IntN(3)*r.IntN(2) {
				n := (uint64(r.IntN(9)-4) + uint64(r.IntN(4))<<max(typ.Bits-2, 0)) & typ.Mask()
				numbers = append(numbers, n)
				if i == 0 {
					b = exactly(n, typ)
				}
				b = either(b, exactly(n, typ))
			}
			return numbers, b
		}
		xs, x := some()
		ys, y := some()
		op, flags := ops[r.IntN(len(ops))], ssa.Flags(r.IntN(4))*ssa.FlagNUW
		pred := []ssa.Pred{ssa.PredNE, ssa.PredLT, ssa.PredGT | ssa.PredEQ, ssa.PredSigned | ssa.PredGT, ssa.PredSigned | ssa.PredLT | ssa.PredEQ}[r.IntN(5)]
		for _, m := range xs {
			for _, n := range ys {
				args := []*ssa.Value{f.Number(typ, m), f.Number(typ, n)}
				if v := s.fold(&Expr{Op: op, Type: typ, Args: args}); v != nil && v.IsConst(ssa.ConstInt) && !wraps(op, flags, args, v) &&
					!combine(op, flags, x, y, typ).holds(v.Const.Bits, typ) {
					t.Fatalf("%s%s %s of %v and %v: %d is out of bounds", op, flags, typ, xs, ys, v.Const.Bits)
				}
				holds := s.fold(&Expr{Op: ssa.OpICmp, Pred: pred, Type: f.Module.Types.Bool, Args: args}) == f.Bool(true)
				o := outcomes{ssa.PredOutcomes, ssa.PredOutcomes}
				o.compare(x, y)
				if decided, known := o.decide(pred); known && decided != holds || holds && !x.given(pred, y).settled(typ).holds(m, typ) {
					t.Fatalf("predicate %d on %s %v and %v is wrong for %d and %d", pred, typ, xs, ys, m, n)
				}
			}
		}
	}
}

// wraps reports whether an operation breaks one of its flags, or is a signed division that overflows.
func wraps(op ssa.Op, flags ssa.Flags, args []*ssa.Value, result *ssa.Value) bool {
	differs := func(read func(*ssa.Const) *big.Int) bool {
		whole := new(big.Int)
		if op == ssa.OpShl {
			whole.Lsh(read(args[0].Const), uint(args[1].Const.Bits))
		} else {
			calculate(op, whole, read(args[0].Const), read(args[1].Const))
		}
		return whole.Cmp(read(result.Const)) != 0
	}
	flags &= op.Flags()
	return flags&ssa.FlagNUW != 0 && differs((*ssa.Const).UnsignedBig) ||
		(flags&ssa.FlagNSW != 0 || op == ssa.OpSDiv) && differs((*ssa.Const).SignedBig)
}
