package simplify

import (
	"cmp"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

func isOne(v *ssa.Value) bool {
	n, ok := v.LaneInt()
	return ok && n == 1
}

func isAllOnes(v *ssa.Value) bool {
	n, ok := v.LaneInt()
	return ok && n == v.Type.Scalar().Mask()
}

// without returns the other operand of v, if v is op and has x for an operand: its second,
// or either if op commutes. Otherwise it returns nil.
func (s *Simplifier) without(v *ssa.Value, op ssa.Op, x *ssa.Value) *ssa.Value {
	if v.Op != op {
		return nil
	}
	a, b := s.Operand(v, 0), s.Operand(v, 1)
	switch {
	case b == x:
		return a
	case a == x && op.IsCommutative():
		return b
	}
	return nil
}

// opposite reports whether one of two values is the other with every bit flipped.
func (s *Simplifier) opposite(x, y *ssa.Value) bool {
	flips := func(v, of *ssa.Value) bool {
		other := s.without(v, ssa.OpXor, of)
		return other != nil && isAllOnes(other)
	}
	return flips(x, y) || flips(y, x)
}

func (s *Simplifier) allOnes(t *ssa.Type) *ssa.Value {
	if !HasIntLanes(t) {
		return nil
	}
	return s.F.LaneNumber(t, t.Scalar().Mask())
}

func (s *Simplifier) arithmetic(e *Expr) *ssa.Value {
	x, y := e.Args[0], e.Args[1]
	if x.Const != nil && e.Op.IsCommutative() {
		x, y = y, x
	}
	var v *ssa.Value
	switch e.Op {
	case ssa.OpAdd:
		v = s.add(x, y)
	case ssa.OpSub:
		v = s.sub(x, y)
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		v = s.logic(e.Op, x, y)
	default:
		v = s.scale(e.Op, x, y)
	}
	if v != nil || !e.Type.IsInt() || e.Op == ssa.OpAdd || e.Op == ssa.OpSub || e.Op == ssa.OpMul {
		return v
	}
	return s.byRanges(e.Op, x, y)
}

func (s *Simplifier) add(x, y *ssa.Value) *ssa.Value {
	if y.IsZero() {
		return x
	}
	if a := s.without(x, ssa.OpSub, y); a != nil {
		return a
	}
	if a := s.without(y, ssa.OpSub, x); a != nil {
		return a
	}
	if n, ok := y.LaneInt(); ok && x.Op == ssa.OpAdd {
		if m, ok := s.Operand(x, 1).LaneInt(); ok && (n+m)&x.Type.Scalar().Mask() == 0 {
			return s.Operand(x, 0)
		}
	}
	if s.opposite(x, y) {
		return s.allOnes(x.Type)
	}
	return nil
}

func (s *Simplifier) sub(x, y *ssa.Value) *ssa.Value {
	switch {
	case y.IsZero():
		return x
	case x == y:
		return s.F.Zero(x.Type)
	case y.Op == ssa.OpSub && s.Operand(y, 0) == x:
		return s.Operand(y, 1)
	case x.Op == ssa.OpPtrToInt && y.Op == ssa.OpPtrToInt && x.Type.IsInt():
		p, q := s.Operand(x, 0), s.Operand(y, 0)
		if gap, ok, _ := s.Distance(p, q); ok && x.Type.Bits <= s.F.Module.Layout.IndexBits(p.Type) {
			return s.F.Number(x.Type, uint64(gap))
		}
	}
	if a := s.without(x, ssa.OpAdd, y); a != nil {
		return a
	}
	if x.Type.IsInt() {
		a, m, _ := linear.Addend(s.Env, x)
		if b, n, _ := linear.Addend(s.Env, y); a == b {
			return s.F.Number(x.Type, uint64(m-n))
		}
	}
	return nil
}

func (s *Simplifier) logic(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	isAnd := op == ssa.OpAnd
	switch {
	case y.IsZero() && isAnd, isAllOnes(y) && op == ssa.OpOr:
		return y
	case y.IsZero(), isAllOnes(y) && isAnd, x == y && op != ssa.OpXor:
		return x
	case x == y, isAnd && s.opposite(x, y):
		return s.F.Zero(x.Type)
	case !isAnd && s.opposite(x, y):
		return s.allOnes(x.Type)
	}
	dual := ssa.OpAnd
	if isAnd {
		dual = ssa.OpOr
	}
	for range 2 {
		rest := s.without(x, op, y)
		switch {
		case rest != nil && op == ssa.OpXor:
			return rest
		case rest != nil:
			return x
		case op != ssa.OpXor && s.without(x, dual, y) != nil:
			return y
		}
		x, y = y, x
	}
	return nil
}

// scale simplifies multiplication, division and shifts.
func (s *Simplifier) scale(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	// undoes returns a, if x is "a inner y" and has the flag that makes that reversible.
	undoes := func(inner ssa.Op, flag ssa.Flags) *ssa.Value {
		if x.Op != inner || s.Env.Flags(x)&flag == 0 {
			return nil
		}
		return s.without(x, inner, y)
	}
	isRemainder := op == ssa.OpURem || op == ssa.OpSRem
	switch {
	case x.IsZero(), op == ssa.OpMul && y.IsZero(), isRemainder && (isOne(y) || x == y):
		return s.F.Zero(x.Type)
	case isRemainder && s.without(x, op, y) != nil, op == ssa.OpAShr && isAllOnes(x):
		return x
	case op.IsDivision() || op == ssa.OpMul:
		if isOne(y) {
			return x
		}
		if x == y && op != ssa.OpMul && x.Type.IsInt() {
			return s.F.Number(x.Type, 1)
		}
	case y.IsZero():
		return x
	}
	switch op {
	case ssa.OpUDiv:
		return undoes(ssa.OpMul, ssa.FlagNUW)
	case ssa.OpSDiv:
		return undoes(ssa.OpMul, ssa.FlagNSW)
	case ssa.OpLShr:
		return undoes(ssa.OpShl, ssa.FlagNUW)
	case ssa.OpAShr:
		return undoes(ssa.OpShl, ssa.FlagNSW)
	case ssa.OpShl:
		return cmp.Or(undoes(ssa.OpLShr, ssa.FlagExact), undoes(ssa.OpAShr, ssa.FlagExact))
	case ssa.OpMul:
		return cmp.Or(undoes(ssa.OpUDiv, ssa.FlagExact), undoes(ssa.OpSDiv, ssa.FlagExact))
	}
	return nil
}

// byRanges simplifies an operation from the bits and ranges that its operands are known to have.
func (s *Simplifier) byRanges(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if y.Const == nil {
		return nil
	}
	a, b, mask := s.OperandRange(x), s.OperandRange(y), x.Type.Mask()
	switch {
	case op == ssa.OpAnd && a.Zero|b.One == mask, op == ssa.OpOr && a.One|b.Zero == mask,
		op == ssa.OpURem && a.UMax < b.UMin, op == ssa.OpSRem && a.SMin >= 0 && a.SMax < b.SMin:
		return x
	}
	if r := ranges.Binary(op, 0, a, b, x.Type); r.UMin == r.UMax {
		return s.F.Number(x.Type, r.UMin)
	}
	return nil
}
