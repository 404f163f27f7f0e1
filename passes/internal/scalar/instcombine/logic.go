package instcombine

import "github.com/llopt/llopt/llirext/ssa"

// (x op C) op D => x op (C op D), for and, or and xor
func logicChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner, last := operands(v)
	x, _, ok := withConst(inner, v.Op)
	if _, constant := last.LaneInt(); !ok || !constant {
		return nil
	}
	return p.binary(v.Op, 0, x, p.binary(v.Op, 0, inner.Operand(1), last))
}

// distributes reports whether (x inner z) outer (y inner z) is (x outer y) inner z. side is where z stands.
func distributes(inner, outer ssa.Op, side int) bool {
	switch inner {
	case ssa.OpAnd:
		return isLogic(outer)
	case ssa.OpOr:
		return outer == ssa.OpAnd || outer == ssa.OpOr
	case ssa.OpMul:
		return !isLogic(outer)
	case ssa.OpShl:
		return side == 1
	case ssa.OpLShr, ssa.OpAShr:
		return side == 1 && isLogic(outer)
	}
	return false
}

// (x & z) | (y & z) => (x | y) & z, and the same for the other operations that distribute
func factorOperand(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if a.Op != b.Op || !distributes(a.Op, v.Op, 1) || !a.HasOneUse() || !b.HasOneUse() {
		return nil
	}
	z, x, y, side := common(a, b)
	if z == nil || !distributes(a.Op, v.Op, side) {
		return nil
	}
	return p.binary(a.Op, 0, p.binary(v.Op, 0, x, y), z)
}

// ext(x) & ext(y) => ext(x & y), also for or and xor, and with a constant
func narrowLogic(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if !isExtension(a) || !a.HasOneUse() || !p.mayNarrow(v.Type, a.Operand(0).Type) {
		return nil
	}
	x := a.Operand(0)
	y := p.unextended(b, a.Op, x.Type)
	if y == nil {
		return nil
	}
	return p.cast(a.Op, 0, p.binary(v.Op, 0, x, y), v.Type)
}

// junction makes an and or an or, as a select if it is lazy.
func (p *Pass) junction(op ssa.Op, lazy bool, x, y *ssa.Value) *ssa.Value {
	switch {
	case !lazy:
		return p.binary(op, 0, x, y)
	case op == ssa.OpOr:
		return p.choose(x, p.ed.Bool(true), y)
	}
	return p.choose(x, y, p.ed.Bool(false))
}

// dualOf makes the or for an and, and the and for an or, in the form of the original.
func (p *Pass) dualOf(original, x, y *ssa.Value) *ssa.Value {
	dual := ssa.OpAnd
	if op, _, _, _ := original.AndOr(); op == ssa.OpAnd {
		dual = ssa.OpOr
	}
	return p.junction(dual, original.Op == ssa.OpSelect, x, y)
}

// invertsFreely reports whether the inverse of v takes no more instructions than v, once its one user is gone.
func invertsFreely(v *ssa.Value, depth int) bool {
	const deepest = 3
	if v.IsConst(ssa.ConstInt) || notOf(v) != nil {
		return true
	}
	if !v.HasOneUse() {
		return false
	}
	_, x, y, ok := v.AndOr()
	return v.Op.IsCompare() || ok && depth < deepest && invertsFreely(x, depth+1) && invertsFreely(y, depth+1)
}

// inverse makes the inverse of a value that inverts freely.
func (p *Pass) inverse(v *ssa.Value) *ssa.Value {
	if n, ok := v.Int(); ok {
		return p.like(v, ^n)
	}
	if x := notOf(v); x != nil {
		return x
	}
	if _, x, y, ok := v.AndOr(); ok {
		return p.dualOf(v, p.inverse(x), p.inverse(y))
	}
	spec := v.Spec()
	spec.Pred = v.Pred.Inverse(v.Op)
	return p.builder().Insert(spec, v.Operand(0), v.Operand(1))
}

// !(x < y) => x >= y, and !(a & b) => !a | !b if those are free
func foldNot(p *Pass, v *ssa.Value) *ssa.Value {
	if x := notOf(v); x != nil && invertsFreely(x, 0) {
		return p.inverse(x)
	}
	return nil
}

// (x << n) | (x >> (width - n)) => fshl(x, x, n)
func rotate(p *Pass, v *ssa.Value) *ssa.Value {
	left, right := operands(v)
	if left.Op != ssa.OpShl {
		left, right = right, left
	}
	if left.Op != ssa.OpShl || right.Op != ssa.OpLShr || !left.HasOneUse() || !right.HasOneUse() {
		return nil
	}
	x, up := operands(left)
	y, down := operands(right)
	width := uint64(v.Type.Bits)
	complements := func(count, of *ssa.Value) bool {
		if n, ok := of.Int(); ok {
			return n > 0 && n < width && isConst(count, width-n)
		}
		return count.Op == ssa.OpSub && isConst(count.Operand(0), width) && count.Operand(1) == of
	}
	switch {
	case x != y:
		return nil
	case complements(down, up):
		return p.intrinsic("fshl", x, x, up)
	case complements(up, down):
		return p.intrinsic("fshr", x, x, down)
	}
	return nil
}
