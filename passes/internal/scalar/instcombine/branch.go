package instcombine

import "github.com/llopt/llopt/llirext/ssa"

// br !c, a, b => br c, b, a
func branchOnNot(p *Pass, v *ssa.Value) *ssa.Value {
	cond := notOf(v.Operand(0))
	if cond == nil {
		return nil
	}
	p.ed.SwapSuccessors(v.Block)
	return p.setOperand(v, 0, cond)
}

// switch x + C => switch x, and switch ext(x) => switch x, with other cases
func switchOnOperand(p *Pass, v *ssa.Value) *ssa.Value {
	selector := v.Operand(0)
	x, offset, adds := withConst(selector, ssa.OpAdd)
	switch {
	case adds && selector.HasOneUse():
	case isExtension(selector) && selector.Type.IsInt() && p.mayNarrow(selector.Type, selector.Operand(0).Type):
		x = selector.Operand(0)
	default:
		return nil
	}
	for i := 1; i < v.NumOperands(); i++ {
		if !v.Operand(i).IsConst(ssa.ConstInt) || !adds && p.unextended(v.Operand(i), selector.Op, x.Type) == nil {
			return nil
		}
	}
	for i := 1; i < v.NumOperands(); i++ {
		p.ed.SetOperand(v, i, p.like(x, v.Operand(i).Const.Bits-offset))
	}
	return p.setOperand(v, 0, x)
}
