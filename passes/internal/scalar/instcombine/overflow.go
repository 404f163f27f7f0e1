package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// An operation with an overflow check is a plain one if it cannot overflow, or if nothing looks at the check.
func uncheckedArithmetic(p *Pass, v *ssa.Value) *ssa.Value {
	call := v.Operand(0)
	op, isSigned, ok := simplify.Overflowing(call)
	if !ok || call.Op != ssa.OpCall || call.Call.Fixed || !call.Operand(1).Type.IsInt() {
		return nil
	}
	x, y := call.Operand(1), call.Operand(2)
	flag := flagIf(isSigned, nsw) | flagIf(!isSigned, nuw)
	safe := ranges.NeverWraps(op, p.simp.Range(x), p.simp.Range(y), x.Type)&flag != 0
	switch {
	case v.Indices[0] == 1 && safe:
		return p.ed.Bool(false)
	case v.Indices[0] == 0 && (safe || call.HasOneUse()):
		return p.binary(op, flagIf(safe, flag), x, y)
	}
	return nil
}

// An unsigned multiplication by a constant overflows above a limit, so it needs no wide product.
func checkedMultiplyByConstant(p *Pass, v *ssa.Value) *ssa.Value {
	call := v.Operand(0)
	if !call.Is(ssa.IntrinsicUMulOverflow) || call.Op != ssa.OpCall || call.Call.Fixed {
		return nil
	}
	x, y := call.Operand(1), call.Operand(2)
	if x.Const != nil {
		x, y = y, x
	}
	n, ok := y.Int()
	switch {
	case !ok || n == 0 || !call.HasOneUse() && !isPowerOfTwo(n):
		return nil
	case v.Indices[0] == 1:
		return p.compareTo(ssa.PredGT, x, x.Type.Mask()/n)
	}
	return p.withConst(ssa.OpMul, 0, x, n)
}

// x > MAX / y => the overflow of x * y, which needs no division
func divisionToOverflow(p *Pass, v *ssa.Value) *ssa.Value {
	x, limit := operands(v)
	pred := v.Pred
	if x.Op == ssa.OpUDiv {
		x, limit, pred = limit, x, pred.Swapped()
	}
	if limit.Op != ssa.OpUDiv || !limit.HasOneUse() || !isConst(limit.Operand(0), x.Type.Mask()) || pred != ssa.PredGT && pred != ssa.PredLT|ssa.PredEQ {
		return nil
	}
	pair := p.ed.Module.Types.Struct([]*ssa.Type{x.Type, v.Type}, false)
	product := p.builder().Intrinsic("umul.with.overflow", []*ssa.Type{x.Type}, pair, ssa.AttrList{}, x, limit.Operand(1))
	if product == nil {
		return nil
	}
	overflows := p.builder().ExtractValue(product, 1)
	if pred == ssa.PredGT {
		return overflows
	}
	return p.not(overflows)
}
