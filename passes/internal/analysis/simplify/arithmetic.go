package simplify

import "github.com/llopt/llopt/llirext/ssa"

// lane returns the value of an integer constant, or of each lane of a splat.
func lane(v *ssa.Value) (uint64, bool) {
	if v.IsConst(ssa.ConstSplat) {
		c := v.Const.Elems[0]
		return c.Bits, c.Kind == ssa.ConstInt && c.Big == nil
	}
	return v.Int()
}

func isOne(v *ssa.Value) bool {
	n, ok := lane(v)
	return ok && n == 1
}

func isAllOnes(v *ssa.Value) bool {
	n, ok := lane(v)
	return ok && n == v.Type.Scalar().Mask()
}

// without returns the other operand of v, if v is op and has x for an operand: its second,
// or either if op commutes. Otherwise it returns nil.
func (s *Simplifier) without(v *ssa.Value, op ssa.Op, x *ssa.Value) *ssa.Value {
	if v.Op != op {
		return nil
	}
	a, b := s.operand(v, 0), s.operand(v, 1)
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
	if !t.IsInt() {
		return nil
	}
	return s.f.Number(t, t.Mask())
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
	return s.byBounds(e.Op, x, y)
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
	if n, ok := y.Int(); ok && x.Op == ssa.OpAdd {
		if m, ok := s.operand(x, 1).Int(); ok && (n+m)&x.Type.Mask() == 0 {
			return s.operand(x, 0)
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
		return s.f.Zero(x.Type)
	case y.Op == ssa.OpSub && s.operand(y, 0) == x:
		return s.operand(y, 1)
	case x.Op == ssa.OpPtrToInt && y.Op == ssa.OpPtrToInt && x.Type.IsInt():
		p, q := s.operand(x, 0), s.operand(y, 0)
		if gap, ok, _ := s.distance(p, q); ok && x.Type.Bits <= s.f.Module.Layout.IndexBits(p.Type) {
			return s.f.Number(x.Type, uint64(gap))
		}
	}
	if a := s.without(x, ssa.OpAdd, y); a != nil {
		return a
	}
	if x.Type.IsInt() {
		a, m := s.plusConstant(x)
		if b, n := s.plusConstant(y); a == b {
			return s.f.Number(x.Type, m-n)
		}
	}
	return nil
}

// plusConstant splits an integer into a value and a constant that is added to it.
func (s *Simplifier) plusConstant(v *ssa.Value) (*ssa.Value, uint64) {
	if v.Op == ssa.OpAdd {
		if n, ok := s.operand(v, 1).Int(); ok {
			return s.operand(v, 0), n
		}
	}
	return v, 0
}

func (s *Simplifier) logic(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	isAnd := op == ssa.OpAnd
	switch {
	case y.IsZero() && isAnd, isAllOnes(y) && op == ssa.OpOr:
		return y
	case y.IsZero(), isAllOnes(y) && isAnd, x == y && op != ssa.OpXor:
		return x
	case x == y, isAnd && s.opposite(x, y):
		return s.f.Zero(x.Type)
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
		if x.Op != inner || s.env.Flags(x)&flag == 0 {
			return nil
		}
		return s.without(x, inner, y)
	}
	isRemainder := op == ssa.OpURem || op == ssa.OpSRem
	switch {
	case x.IsZero(), op == ssa.OpMul && y.IsZero(), isRemainder && (isOne(y) || x == y):
		return s.f.Zero(x.Type)
	case isRemainder && s.without(x, op, y) != nil, op == ssa.OpAShr && isAllOnes(x):
		return x
	case op.IsDivision() || op == ssa.OpMul:
		if isOne(y) {
			return x
		}
		if x == y && op != ssa.OpMul && x.Type.IsInt() {
			return s.f.Number(x.Type, 1)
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
	case ssa.OpShl, ssa.OpMul:
		if op == ssa.OpShl && (x.Op == ssa.OpLShr || x.Op == ssa.OpAShr) || op == ssa.OpMul && (x.Op == ssa.OpUDiv || x.Op == ssa.OpSDiv) {
			return undoes(x.Op, ssa.FlagExact)
		}
	}
	return nil
}

// byBounds simplifies an operation from the bits and ranges that its operands are known to have.
func (s *Simplifier) byBounds(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if y.Const == nil {
		return nil
	}
	a, b, mask := s.bounds(x, 1), s.bounds(y, 1), x.Type.Mask()
	switch {
	case op == ssa.OpAnd && a.Zero|b.One == mask, op == ssa.OpOr && a.One|b.Zero == mask,
		op == ssa.OpURem && a.UMax < b.UMin, op == ssa.OpSRem && a.SMin >= 0 && a.SMax < b.SMin:
		return x
	}
	if r := combine(op, 0, a, b, x.Type); r.UMin == r.UMax {
		return s.f.Number(x.Type, r.UMin)
	}
	return nil
}
