package simplify

import (
	"math"
	"math/big"

	"github.com/llopt/llopt/llirext"
)

// maxLanes bounds the vectors that are folded lane by lane.
const maxLanes = 64

// fold evaluates a binary operation, a compare, a cast or fneg whose operands are constants, or returns nil.
func (s *Simplifier) fold(e *Expr) *llirext.Value {
	constant := true
	for _, x := range e.Args {
		if x.IsConst(llirext.ConstPoison) && !e.Op.IsDivision() {
			return s.f.Poison(e.Type)
		}
		constant = constant && x.Const != nil
	}
	if !constant {
		return nil
	}
	x, y := e.Args[0], e.Args[len(e.Args)-1]
	if e.Op == llirext.OpBitCast {
		return s.reinterpret(x, e.Type)
	}
	if e.Type.Kind != llirext.VectorType {
		return s.foldScalar(e, x, y, e.Type)
	}
	if e.Type.Scalable || e.Type.Len > maxLanes {
		return nil
	}
	lanes := make([]*llirext.Value, e.Type.Len)
	for i := range lanes {
		a, b := s.f.Member(x.Const, uint64(i)), s.f.Member(y.Const, uint64(i))
		if a == nil || b == nil {
			return nil
		}
		if lanes[i] = s.foldScalar(e, a, b, e.Type.Elem); lanes[i] == nil {
			return nil
		}
	}
	return s.f.Aggregate(e.Type, lanes)
}

func (s *Simplifier) reinterpret(x *llirext.Value, t *llirext.Type) *llirext.Value {
	switch kind := t.Scalar().Kind; {
	case kind == llirext.OtherType:
	case x.IsConst(llirext.ConstUndef):
		return s.f.Undef(t)
	case x.IsZero():
		return s.f.Zero(t)
	case (x.IsConst(llirext.ConstInt) || x.IsConst(llirext.ConstFloat)) && (t.IsInt() || t.IsFloat()):
		return s.f.Number(t, x.Const.Bits)
	}
	return nil
}

func (s *Simplifier) foldScalar(e *Expr, x, y *llirext.Value, t *llirext.Type) *llirext.Value {
	if t.Bits > llirext.MaxFoldedBits {
		return nil
	}
	// An undefined operand may be taken for zero. For poison that is allowed too.
	defined := func(v *llirext.Value) *llirext.Const {
		if v.IsConst(llirext.ConstUndef) || v.IsConst(llirext.ConstPoison) {
			return s.f.Zero(v.Type).Const
		}
		return v.Const
	}
	a, b := defined(x), defined(y)
	switch {
	case a.Kind == llirext.ConstInt && b.Kind == llirext.ConstInt:
		return s.foldInt(e, a, b, t)
	case a.Kind == llirext.ConstFloat && b.Kind == llirext.ConstFloat:
		return s.foldFloat(e, a, b, t)
	case a.Kind == llirext.ConstZero && a.Typ.AddrSpace == 0 && (e.Op == llirext.OpPtrToInt || e.Op == llirext.OpPtrToAddr):
		return s.f.Zero(t)
	}
	return nil
}

// load sets z to the value of an integer.
func load(z *big.Int, c *llirext.Const, signed bool) *big.Int {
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
func outcome(order int) llirext.Pred {
	return [...]llirext.Pred{llirext.LT, llirext.EQ, llirext.GT}[order+1]
}

// foldInt ignores the flags: where one is broken the result is poison, which any number refines.
func (s *Simplifier) foldInt(e *Expr, a, b *llirext.Const, t *llirext.Type) *llirext.Value {
	signed := true
	switch e.Op {
	case llirext.OpUDiv, llirext.OpURem, llirext.OpLShr, llirext.OpZExt, llirext.OpUIToFP:
		signed = false
	case llirext.OpICmp:
		signed = e.Pred&llirext.Signed != 0
	}
	x, y, z := load(&s.x, a, signed), load(&s.y, b, signed), &s.z
	switch e.Op {
	case llirext.OpICmp:
		return s.f.Bool(e.Pred&outcome(x.Cmp(y)) != 0)
	case llirext.OpTrunc, llirext.OpZExt, llirext.OpSExt:
		z = x
	case llirext.OpUIToFP, llirext.OpSIToFP:
		if !t.IsFloat() || x.BitLen() > 53 || s.f.Attrs.Has(llirext.StrictFP) { // beyond that it would round twice
			return nil
		}
		return s.float(t, float64(x.Int64()))
	case llirext.OpIntToPtr:
		if x.Sign() != 0 || t.AddrSpace != 0 {
			return nil
		}
		return s.f.Zero(t)
	case llirext.OpShl, llirext.OpLShr, llirext.OpAShr:
		if load(y, b, false); !y.IsInt64() || y.Int64() >= t.Bits {
			return s.f.Poison(t)
		}
		if e.Op == llirext.OpShl {
			z.Lsh(x, uint(y.Int64()))
		} else {
			z.Rsh(x, uint(y.Int64()))
		}
	default:
		if !calculate(e.Op, z, x, y) {
			return nil
		}
	}
	return s.f.BigInt(t, z)
}

// calculate sets z to x op y, as whole numbers.
func calculate(op llirext.Op, z, x, y *big.Int) bool {
	if op.IsDivision() && y.Sign() == 0 {
		return false
	}
	switch op {
	case llirext.OpAdd:
		z.Add(x, y)
	case llirext.OpSub:
		z.Sub(x, y)
	case llirext.OpMul:
		z.Mul(x, y)
	case llirext.OpUDiv, llirext.OpSDiv:
		z.Quo(x, y)
	case llirext.OpURem, llirext.OpSRem:
		z.Rem(x, y)
	case llirext.OpAnd:
		z.And(x, y)
	case llirext.OpOr:
		z.Or(x, y)
	case llirext.OpXor:
		z.Xor(x, y)
	default:
		return false
	}
	return true
}

// isTiny reports whether x is too small for a normal number of a type.
func isTiny(x float64, t *llirext.Type) bool {
	least := 0x1p-1022
	if t.Bits == 32 {
		least = 0x1p-126
	}
	return x != 0 && math.Abs(x) < least
}

// float returns x rounded to a type. NaNs, and tiny numbers that a target may flush, are left to the target.
func (s *Simplifier) float(t *llirext.Type, x float64) *llirext.Value {
	switch {
	case !t.IsFloat() || math.IsNaN(x) || isTiny(x, t):
		return nil
	case t.Bits == 64:
		return s.f.Number(t, math.Float64bits(x))
	case math.Abs(x) > math.MaxFloat32 && !math.IsInf(x, 0):
		return nil
	}
	return s.f.Number(t, uint64(math.Float32bits(float32(x))))
}

// foldFloat works in double precision, which for these operations rounds a float the same as float does.
func (s *Simplifier) foldFloat(e *Expr, a, b *llirext.Const, t *llirext.Type) *llirext.Value {
	x, y := a.Float(), b.Float()
	if e.Op == llirext.OpFNeg {
		return s.f.Number(t, a.Bits^1<<(t.Bits-1))
	}
	if s.f.Attrs.Has(llirext.StrictFP) || isTiny(x, a.Typ) || isTiny(y, b.Typ) {
		return nil
	}
	switch e.Op {
	case llirext.OpFAdd:
		return s.float(t, x+y)
	case llirext.OpFSub:
		return s.float(t, x-y)
	case llirext.OpFMul:
		return s.float(t, x*y)
	case llirext.OpFDiv:
		return s.float(t, x/y)
	case llirext.OpFPExt, llirext.OpFPTrunc:
		return s.float(t, x)
	case llirext.OpFCmp:
		if math.IsNaN(x) || math.IsNaN(y) {
			return s.f.Bool(e.Pred&llirext.Unordered != 0)
		}
		return s.f.Bool(e.Pred&outcome(big.NewFloat(x).Cmp(big.NewFloat(y))) != 0)
	case llirext.OpFPToSI, llirext.OpFPToUI:
		if math.Abs(x) < 1<<62 { // out of the type's range it is poison
			return s.f.BigInt(t, s.z.SetInt64(int64(x)))
		}
	}
	return nil
}

func (s *Simplifier) floatArithmetic(e *Expr) *llirext.Value {
	x := e.Args[0]
	if e.Op == llirext.OpFNeg {
		if x.Op == llirext.OpFNeg {
			return s.operand(x, 0)
		}
		return nil
	}
	y := e.Args[1]
	if x.Const != nil && e.Op.IsCommutative() {
		x, y = y, x
	}
	if !y.IsConst(llirext.ConstFloat) || s.f.Attrs.Has(llirext.StrictFP|llirext.FlushesDenormals) {
		return nil
	}
	switch c := y.Const.Float(); {
	case c == 1 && (e.Op == llirext.OpFMul || e.Op == llirext.OpFDiv),
		c == 0 && e.Op == llirext.OpFAdd && math.Signbit(c),
		c == 0 && e.Op == llirext.OpFSub && !math.Signbit(c):
		return x
	}
	return nil
}
