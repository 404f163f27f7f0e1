package simplify

import "github.com/llopt/llopt/llirext"

// lane returns the value of an integer constant, or of each lane of a splat.
func lane(v *llirext.Value) (uint64, bool) {
	if v.IsConst(llirext.ConstSplat) {
		c := v.Const.Elems[0]
		return c.Bits, c.Kind == llirext.ConstInt && c.Big == nil
	}
	return v.Int()
}

func isOne(v *llirext.Value) bool {
	n, ok := lane(v)
	return ok && n == 1
}

func isAllOnes(v *llirext.Value) bool {
	n, ok := lane(v)
	return ok && n == v.Type.Scalar().Mask()
}

// without returns the other operand of v, if v is op and has x for an operand: its second,
// or either if op commutes. Otherwise it returns nil.
func (s *Simplifier) without(v *llirext.Value, op llirext.Op, x *llirext.Value) *llirext.Value {
	if v.Op != op {
		return nil
	}
	switch a, b := s.operand(v, 0), s.operand(v, 1); {
	case b == x:
		return a
	case a == x && op.IsCommutative():
		return b
	}
	return nil
}

// opposite reports whether one of two values is the other with every bit flipped.
func (s *Simplifier) opposite(x, y *llirext.Value) bool {
	flips := func(v, of *llirext.Value) bool {
		other := s.without(v, llirext.OpXor, of)
		return other != nil && isAllOnes(other)
	}
	return flips(x, y) || flips(y, x)
}

func (s *Simplifier) allOnes(t *llirext.Type) *llirext.Value {
	if !t.IsInt() {
		return nil
	}
	return s.f.Number(t, t.Mask())
}

func (s *Simplifier) arithmetic(e *Expr) *llirext.Value {
	x, y := e.Args[0], e.Args[1]
	if x.Const != nil && e.Op.IsCommutative() {
		x, y = y, x
	}
	var v *llirext.Value
	switch e.Op {
	case llirext.OpAdd:
		v = s.add(x, y)
	case llirext.OpSub:
		v = s.sub(x, y)
	case llirext.OpAnd, llirext.OpOr, llirext.OpXor:
		v = s.logic(e.Op, x, y)
	default:
		v = s.scale(e.Op, x, y)
	}
	if v != nil || !e.Type.IsInt() || e.Op == llirext.OpAdd || e.Op == llirext.OpSub || e.Op == llirext.OpMul {
		return v
	}
	return s.byBounds(e.Op, x, y)
}

func (s *Simplifier) add(x, y *llirext.Value) *llirext.Value {
	if y.IsZero() {
		return x
	}
	if a := s.without(x, llirext.OpSub, y); a != nil {
		return a
	}
	if a := s.without(y, llirext.OpSub, x); a != nil {
		return a
	}
	if n, ok := y.Int(); ok && x.Op == llirext.OpAdd {
		if m, ok := s.operand(x, 1).Int(); ok && (n+m)&x.Type.Mask() == 0 {
			return s.operand(x, 0)
		}
	}
	if s.opposite(x, y) {
		return s.allOnes(x.Type)
	}
	return nil
}

func (s *Simplifier) sub(x, y *llirext.Value) *llirext.Value {
	switch {
	case y.IsZero():
		return x
	case x == y:
		return s.f.Zero(x.Type)
	case y.Op == llirext.OpSub && s.operand(y, 0) == x:
		return s.operand(y, 1)
	case x.Op == llirext.OpPtrToInt && y.Op == llirext.OpPtrToInt && x.Type.IsInt():
		p, q := s.operand(x, 0), s.operand(y, 0)
		if gap, ok, _ := s.distance(p, q); ok && x.Type.Bits <= s.f.Module.Layout.IndexBits(p.Type) {
			return s.f.Number(x.Type, uint64(gap))
		}
	}
	if a := s.without(x, llirext.OpAdd, y); a != nil {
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
func (s *Simplifier) plusConstant(v *llirext.Value) (*llirext.Value, uint64) {
	if v.Op == llirext.OpAdd {
		if n, ok := s.operand(v, 1).Int(); ok {
			return s.operand(v, 0), n
		}
	}
	return v, 0
}

func (s *Simplifier) logic(op llirext.Op, x, y *llirext.Value) *llirext.Value {
	isAnd := op == llirext.OpAnd
	switch {
	case y.IsZero() && isAnd, isAllOnes(y) && op == llirext.OpOr:
		return y
	case y.IsZero(), isAllOnes(y) && isAnd, x == y && op != llirext.OpXor:
		return x
	case x == y, isAnd && s.opposite(x, y):
		return s.f.Zero(x.Type)
	case !isAnd && s.opposite(x, y):
		return s.allOnes(x.Type)
	}
	dual := llirext.OpAnd
	if isAnd {
		dual = llirext.OpOr
	}
	for range 2 {
		switch rest := s.without(x, op, y); {
		case rest != nil && op == llirext.OpXor:
			return rest
		case rest != nil:
			return x
		case op != llirext.OpXor && s.without(x, dual, y) != nil:
			return y
		}
		x, y = y, x
	}
	return nil
}

// scale simplifies multiplication, division and shifts.
func (s *Simplifier) scale(op llirext.Op, x, y *llirext.Value) *llirext.Value {
	// undoes returns a, if x is "a inner y" and has the flag that makes that reversible.
	undoes := func(inner llirext.Op, flag llirext.Flags) *llirext.Value {
		if x.Op != inner || s.env.Flags(x)&flag == 0 {
			return nil
		}
		return s.without(x, inner, y)
	}
	isRemainder := op == llirext.OpURem || op == llirext.OpSRem
	switch {
	case x.IsZero(), op == llirext.OpMul && y.IsZero(), isRemainder && (isOne(y) || x == y):
		return s.f.Zero(x.Type)
	case isRemainder && s.without(x, op, y) != nil, op == llirext.OpAShr && isAllOnes(x):
		return x
	case op.IsDivision() || op == llirext.OpMul:
		if isOne(y) {
			return x
		}
		if x == y && op != llirext.OpMul && x.Type.IsInt() {
			return s.f.Number(x.Type, 1)
		}
	case y.IsZero():
		return x
	}
	switch op {
	case llirext.OpUDiv:
		return undoes(llirext.OpMul, llirext.NUW)
	case llirext.OpSDiv:
		return undoes(llirext.OpMul, llirext.NSW)
	case llirext.OpLShr:
		return undoes(llirext.OpShl, llirext.NUW)
	case llirext.OpAShr:
		return undoes(llirext.OpShl, llirext.NSW)
	case llirext.OpShl, llirext.OpMul:
		if op == llirext.OpShl && (x.Op == llirext.OpLShr || x.Op == llirext.OpAShr) || op == llirext.OpMul && (x.Op == llirext.OpUDiv || x.Op == llirext.OpSDiv) {
			return undoes(x.Op, llirext.Exact)
		}
	}
	return nil
}

// byBounds simplifies an operation from the bits and ranges that its operands are known to have.
func (s *Simplifier) byBounds(op llirext.Op, x, y *llirext.Value) *llirext.Value {
	if y.Const == nil {
		return nil
	}
	a, b, mask := s.bounds(x, 1), s.bounds(y, 1), x.Type.Mask()
	switch {
	case op == llirext.OpAnd && a.zero|b.one == mask, op == llirext.OpOr && a.one|b.zero == mask,
		op == llirext.OpURem && a.umax < b.umin, op == llirext.OpSRem && a.smin >= 0 && a.smax < b.smin:
		return x
	}
	if r := combine(op, 0, a, b, x.Type); r.umin == r.umax {
		return s.f.Number(x.Type, r.umin)
	}
	return nil
}
