package simplify

import (
	"cmp"
	"math"
	"math/big"

	"github.com/llopt/llopt/llirext/ssa"
)

// maxLanes bounds the vectors that are folded lane by lane.
const maxLanes = 64

// fold evaluates a binary operation, a compare, a cast or fneg whose operands are constants, or returns nil.
func (s *Simplifier) fold(e *Expr) *ssa.Value {
	constant := true
	for _, x := range e.Args {
		if x.IsConst(ssa.ConstPoison) && !e.Op.IsDivision() {
			return s.F.Poison(e.Type)
		}
		constant = constant && x.Const != nil
	}
	if !constant {
		return nil
	}
	x, y := e.Args[0], e.Args[len(e.Args)-1]
	if e.Op == ssa.OpBitCast {
		return s.reinterpret(x, e.Type)
	}
	if e.Type.Kind != ssa.VectorType {
		return s.foldScalar(e, x, y, e.Type)
	}
	if !HasFewLanes(e.Type) {
		return nil
	}
	lanes := make([]*ssa.Value, e.Type.Len)
	for i := range lanes {
		a, b := s.F.Member(x.Const, uint64(i)), s.F.Member(y.Const, uint64(i))
		if a == nil || b == nil {
			return nil
		}
		lanes[i] = s.foldScalar(e, a, b, e.Type.Elem)
		if lanes[i] == nil {
			return nil
		}
	}
	return s.F.Aggregate(e.Type, lanes)
}

func (s *Simplifier) reinterpret(x *ssa.Value, t *ssa.Type) *ssa.Value {
	kind := t.Scalar().Kind
	switch {
	case kind == ssa.OtherType:
	case x.IsConst(ssa.ConstUndef):
		return s.F.Undef(t)
	case x.IsZero():
		return s.F.Zero(t)
	case (x.IsConst(ssa.ConstInt) || x.IsConst(ssa.ConstFloat)) && (t.IsInt() || t.IsFloat()):
		return s.F.Number(t, x.Const.Bits)
	}
	return nil
}

func (s *Simplifier) foldScalar(e *Expr, x, y *ssa.Value, t *ssa.Type) *ssa.Value {
	if t.Bits > ssa.MaxFoldedBits {
		return nil
	}
	// An undefined operand may be taken for zero. For poison that is allowed too.
	defined := func(v *ssa.Value) *ssa.Const {
		if v.IsConst(ssa.ConstUndef) || v.IsConst(ssa.ConstPoison) {
			return s.F.Zero(v.Type).Const
		}
		return v.Const
	}
	a, b := defined(x), defined(y)
	switch {
	case a.Kind == ssa.ConstInt && b.Kind == ssa.ConstInt:
		return s.foldInt(e, a, b, t)
	case a.Kind == ssa.ConstFloat && b.Kind == ssa.ConstFloat:
		return s.foldFloat(e, a, b, t)
	case a.Kind == ssa.ConstZero && a.Typ.AddrSpace == 0 && (e.Op == ssa.OpPtrToInt || e.Op == ssa.OpPtrToAddr):
		return s.F.Zero(t)
	}
	return nil
}

// load sets z to the value of an integer.
func load(z *big.Int, c *ssa.Const, signed bool) *big.Int {
	switch {
	case c.Big != nil && signed:
		return z.Set(c.SignedBig())
	case c.Big != nil:
		return z.Set(c.Big)
	case signed:
		return z.SetInt64(c.Signed())
	}
	return z.SetUint64(c.Bits)
}

// outcome turns the result of a Cmp into the predicate bit for it.
func outcome(order int) ssa.Pred {
	return [...]ssa.Pred{ssa.PredLT, ssa.PredEQ, ssa.PredGT}[order+1]
}

// foldInt ignores the flags: where one is broken the result is poison, which any number refines.
func (s *Simplifier) foldInt(e *Expr, a, b *ssa.Const, t *ssa.Type) *ssa.Value {
	signed := true
	switch e.Op {
	case ssa.OpUDiv, ssa.OpURem, ssa.OpLShr, ssa.OpZExt, ssa.OpUIToFP:
		signed = false
	case ssa.OpICmp:
		signed = e.Pred&ssa.PredSigned != 0
	}
	x, y, z := load(&s.x, a, signed), load(&s.y, b, signed), &s.z
	switch e.Op {
	case ssa.OpICmp:
		return s.F.Bool(e.Pred&outcome(x.Cmp(y)) != 0)
	case ssa.OpTrunc, ssa.OpZExt, ssa.OpSExt:
		z = x
	case ssa.OpUIToFP, ssa.OpSIToFP:
		if !t.IsFloat() || x.BitLen() > 53 || s.F.Attrs.Has(ssa.AttrStrictFP) { // beyond that it would round twice
			return nil
		}
		return s.float(t, float64(x.Int64()))
	case ssa.OpIntToPtr:
		if x.Sign() != 0 || t.AddrSpace != 0 {
			return nil
		}
		return s.F.Zero(t)
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		load(y, b, false)
		if !y.IsInt64() || y.Int64() >= t.Bits {
			return s.F.Poison(t)
		}
		if e.Op == ssa.OpShl {
			z.Lsh(x, uint(y.Int64()))
		} else {
			z.Rsh(x, uint(y.Int64()))
		}
	default:
		if !calculate(e.Op, z, x, y) {
			return nil
		}
	}
	return s.F.BigInt(t, z)
}

// calculate sets z to x op y, as whole numbers.
func calculate(op ssa.Op, z, x, y *big.Int) bool {
	if op.IsDivision() && y.Sign() == 0 {
		return false
	}
	switch op {
	case ssa.OpAdd:
		z.Add(x, y)
	case ssa.OpSub:
		z.Sub(x, y)
	case ssa.OpMul:
		z.Mul(x, y)
	case ssa.OpUDiv, ssa.OpSDiv:
		z.Quo(x, y)
	case ssa.OpURem, ssa.OpSRem:
		z.Rem(x, y)
	case ssa.OpAnd:
		z.And(x, y)
	case ssa.OpOr:
		z.Or(x, y)
	case ssa.OpXor:
		z.Xor(x, y)
	default:
		return false
	}
	return true
}

// isTiny reports whether x is too small for a normal number of a type.
func isTiny(x float64, t *ssa.Type) bool {
	least := 0x1p-1022
	if t.Bits == 32 {
		least = 0x1p-126
	}
	return x != 0 && math.Abs(x) < least
}

// float returns x rounded to a type. NaNs, and tiny numbers that a target may flush, are left to the target.
func (s *Simplifier) float(t *ssa.Type, x float64) *ssa.Value {
	overflows := t.Bits == 32 && math.Abs(x) > math.MaxFloat32 && !math.IsInf(x, 0)
	if !t.IsFloat() || math.IsNaN(x) || isTiny(x, t) || overflows {
		return nil
	}
	return s.F.FloatNumber(t, x)
}

// foldFloat works in double precision, which for these operations rounds a float the same as float does.
func (s *Simplifier) foldFloat(e *Expr, a, b *ssa.Const, t *ssa.Type) *ssa.Value {
	x, y := a.Float(), b.Float()
	if e.Op == ssa.OpFNeg {
		return s.F.Number(t, a.Bits^1<<(t.Bits-1))
	}
	if s.F.Attrs.Has(ssa.AttrStrictFP) || isTiny(x, a.Typ) || isTiny(y, b.Typ) {
		return nil
	}
	switch e.Op {
	case ssa.OpFAdd:
		return s.float(t, x+y)
	case ssa.OpFSub:
		return s.float(t, x-y)
	case ssa.OpFMul:
		return s.float(t, x*y)
	case ssa.OpFDiv:
		return s.float(t, x/y)
	case ssa.OpFRem:
		return s.float(t, math.Mod(x, y))
	case ssa.OpFPExt, ssa.OpFPTrunc:
		return s.float(t, x)
	case ssa.OpFCmp:
		if math.IsNaN(x) || math.IsNaN(y) {
			return s.F.Bool(e.Pred&ssa.PredUnordered != 0)
		}
		return s.F.Bool(e.Pred&outcome(cmp.Compare(x, y)) != 0)
	case ssa.OpFPToSI, ssa.OpFPToUI:
		if math.Abs(x) < 1<<62 { // out of the type's range it is poison
			return s.F.BigInt(t, s.z.SetInt64(int64(x)))
		}
	}
	return nil
}

func (s *Simplifier) floatArithmetic(e *Expr) *ssa.Value {
	x := e.Args[0]
	if e.Op == ssa.OpFNeg {
		if x.Op == ssa.OpFNeg {
			return s.Operand(x, 0)
		}
		return nil
	}
	y := e.Args[1]
	if x.Const != nil && e.Op.IsCommutative() {
		x, y = y, x
	}
	if y.Const == nil || y.Const.Repeated().Kind != ssa.ConstFloat || s.F.Attrs.Has(ssa.AttrStrictFP|ssa.AttrFlushesDenormals) {
		return nil
	}
	c := y.Const.Repeated().Float()
	switch {
	case c == 1 && (e.Op == ssa.OpFMul || e.Op == ssa.OpFDiv),
		c == 0 && e.Op == ssa.OpFAdd && math.Signbit(c),
		c == 0 && e.Op == ssa.OpFSub && !math.Signbit(c):
		return x
	}
	return nil
}
