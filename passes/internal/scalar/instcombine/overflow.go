package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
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
	safe := cannotOverflow(op, isSigned, p.bounds(x), p.bounds(y), x.Type)
	switch {
	case v.Indices[0] == 1 && safe:
		return p.ed.Bool(false)
	case v.Indices[0] == 0 && (safe || call.HasOneUse()):
		return p.binary(op, flagIf(safe && isSigned, nsw)|flagIf(safe && !isSigned, nuw), x, y)
	}
	return nil
}

func cannotOverflow(op ssa.Op, isSigned bool, x, y simplify.Bounds, t *ssa.Type) bool {
	addsUp := func(m, n int64) bool { return keptByAdding(uint64(m)&t.Mask(), uint64(n)&t.Mask(), t)&nsw != 0 }
	switch {
	case op == ssa.OpAdd && isSigned:
		return addsUp(x.SMin, y.SMin) && addsUp(x.SMax, y.SMax)
	case op == ssa.OpAdd:
		return keptByAdding(x.UMax, y.UMax, t)&nuw != 0
	case op == ssa.OpSub && isSigned:
		return y.SMin != signed(signBit(t), t) && addsUp(x.SMin, -y.SMax) && addsUp(x.SMax, -y.SMin)
	case op == ssa.OpSub:
		return x.UMin >= y.UMax
	case isSigned:
		return keptByMultiplying(x.UMax, y.UMax, t)&nsw != 0
	}
	return keptByMultiplying(x.UMax, y.UMax, t)&nuw != 0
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
