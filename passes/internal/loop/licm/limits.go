package licm

import "github.com/llopt/llopt/llirext/ssa"

// joinLimits turns x < a && x < b into x < min(a, b), and its kin likewise, so that the loop has one compare less.
func (p *Pass) joinLimits(v *ssa.Value) {
	op, first, second, ok := v.AndOr()
	if !ok || !v.Type.IsBool() {
		return
	}
	x, pred, a := p.limit(first)
	y, other, b := p.limit(second)
	if x == nil || x != y || pred != other {
		return
	}
	before := p.ed.Before(p.preheader.Term())
	if v.Op == ssa.OpSelect && b.Const == nil { // the second compare may not have counted
		b = before.Freeze(b)
	}
	name := "u"
	if pred&ssa.PredSigned != 0 {
		name = "s"
	}
	if (pred&ssa.PredLT != 0) == (op == ssa.OpAnd) {
		name += "min"
	} else {
		name += "max"
	}
	limit := before.Intrinsic(name, []*ssa.Type{x.Type}, x.Type, ssa.AttrList{}, a, b)
	if limit == nil {
		return
	}
	p.ed.Replace(v, p.ed.Before(v).Compare(pred, x, limit))
	p.ed.RemoveUnused(v, "")
}

// limit takes apart a compare, which has no other use, of the order of a variable integer and an invariant.
func (p *Pass) limit(compare *ssa.Value) (x *ssa.Value, pred ssa.Pred, limit *ssa.Value) {
	if compare.Op != ssa.OpICmp || !compare.HasOneUse() || compare.Pred.IsEquality() {
		return nil, 0, nil
	}
	x, pred, limit = compare.Operand(0), compare.Pred, compare.Operand(1)
	if p.loop.IsInvariant(x) {
		x, pred, limit = limit, pred.Swapped(), x
	}
	if !x.Type.IsInt() || !p.loop.IsInvariant(limit) || limit.Const != nil && !limit.IsConst(ssa.ConstInt) {
		return nil, 0, nil
	}
	return x, pred, limit
}
