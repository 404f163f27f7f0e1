package instcombine

import "github.com/llopt/llopt/llirext/ssa"

// c == false => !c, and a != b => a ^ b, for conditions
func compareConditions(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	switch {
	case !x.Type.IsBool():
		return nil
	case v.Pred == ssa.PredNE:
		return p.binary(ssa.OpXor, 0, x, y)
	case v.Pred == ssa.PredEQ:
		return p.binary(ssa.OpXor, 0, x, p.not(y))
	}
	return nil
}

// wrapFlag returns the flag with which adding and multiplying keep the order that a predicate tests.
func wrapFlag(pred ssa.Pred) ssa.Flags {
	if isSigned(pred) {
		return nsw
	}
	return nuw
}

// ext(x) < ext(y) => x < y, also with a constant
func narrowCompare(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if !isExtension(a) || !a.Type.IsInt() {
		return nil
	}
	x := a.Operand(0)
	extend := a.Op
	if b.Op == ssa.OpSExt && a.Flags&ssa.FlagNNeg != 0 {
		extend = ssa.OpSExt
	}
	y := p.unextended(b, extend, x.Type)
	switch {
	case y == nil:
		return nil
	case extend == ssa.OpZExt:
		return p.compare(v.Pred&^ssa.PredSigned, x, y)
	}
	return p.compare(v.Pred, x, y)
}

// x + z < y + z => x < y, for any operation that keeps the order, or for == that can be undone
func cancelInCompare(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if a.Op != b.Op || !a.Op.IsBinary() || a.Op.IsCompare() {
		return nil
	}
	z, x, y, side := common(a, b)
	if z == nil {
		return nil
	}
	flags, equality := a.Flags&b.Flags, v.Pred.IsEquality()
	keepsOrder := flags&wrapFlag(v.Pred) != 0
	cancels := false
	switch a.Op {
	case ssa.OpAdd, ssa.OpSub:
		cancels = equality || keepsOrder
	case ssa.OpXor:
		cancels = equality
	case ssa.OpShl:
		cancels = side == 1 && (keepsOrder || equality && flags != 0)
	case ssa.OpAShr, ssa.OpLShr, ssa.OpSDiv, ssa.OpUDiv:
		_, _, divisionSigned, ok := exactQuotientOf(a)
		cancels = ok && side == 1 && flags&exact != 0 && (divisionSigned || !isSigned(v.Pred))
	}
	switch {
	case !cancels || !a.HasOneUse() && !b.HasOneUse():
		return nil
	case a.Op == ssa.OpSub && side == 0:
		return p.compare(v.Pred, y, x)
	}
	return p.compare(v.Pred, x, y)
}

// x + y < x => y < 0, if the sum does not wrap
func compareWithAddend(p *Pass, v *ssa.Value) *ssa.Value {
	total, x := operands(v)
	pred := v.Pred
	for range 2 {
		if total.Op == ssa.OpAdd && total.Type.IsInt() && (pred.IsEquality() || total.Flags&wrapFlag(pred) != 0) {
			for i := range 2 {
				if total.Operand(i) == x {
					return p.compareTo(pred, total.Operand(1-i), 0)
				}
			}
		}
		total, x, pred = x, total, pred.Swapped()
	}
	return nil
}

// x + C <unsigned x => x >unsigned ~C: a check for overflow is a test of x alone
func wrapCheckToTest(p *Pass, v *ssa.Value) *ssa.Value {
	total, x := operands(v)
	pred := v.Pred
	if x.Op == ssa.OpAdd && x.Operand(0) == total {
		total, x, pred = x, total, pred.Swapped()
	}
	from, n, ok := withConst(total, ssa.OpAdd)
	switch {
	case !ok || from != x || n == 0 || isSigned(pred) || pred.IsEquality():
		return nil
	case pred&ssa.PredLT != 0:
		return p.compareTo(ssa.PredGT, x, ^n)
	}
	return p.compareTo(ssa.PredLT, x, -n)
}

// x + 1 <= y => x < y, and x - 1 < y => x <= y, if the sum does not wrap
func compareOffByOne(p *Pass, v *ssa.Value) *ssa.Value {
	total, y := operands(v)
	pred := v.Pred
	for range 2 {
		x, n, ok := withConst(total, ssa.OpAdd)
		if ok && total.HasOneUse() && total.Flags&wrapFlag(pred) != 0 && y.Const == nil && x.Type.Bits > 1 {
			order := pred & ssa.PredOutcomes
			up := n == 1 && (order == ssa.PredLT|ssa.PredEQ || order == ssa.PredGT)
			down := n == x.Type.Mask() && isSigned(pred) && (order == ssa.PredGT|ssa.PredEQ || order == ssa.PredLT)
			if up || down {
				return p.compare(pred^ssa.PredEQ, x, y)
			}
		}
		total, y, pred = y, total, pred.Swapped()
	}
	return nil
}
