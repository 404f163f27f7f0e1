package instcombine

import "github.com/llopt/llopt/llirext/ssa"

// unextended returns the value of a narrow type whose extension is v, or nil if there is none at hand.
func (p *Pass) unextended(v *ssa.Value, extend ssa.Op, t *ssa.Type) *ssa.Value {
	if n, ok := v.Int(); ok {
		if extend == ssa.OpZExt && n <= t.Mask() || extend == ssa.OpSExt && signed(n, t) == signed(n, v.Type) {
			return p.ed.Number(t, n)
		}
		return nil
	}
	if (v.Op == extend || v.Op == ssa.OpZExt && v.Flags&ssa.FlagNNeg != 0) && v.Operand(0).Type == t {
		return v.Operand(0)
	}
	return nil
}

// Two changes of width are one.
func castOfCast(p *Pass, v *ssa.Value) *ssa.Value {
	inner := v.Operand(0)
	switch {
	case inner.Op == ssa.OpTrunc && v.Op == ssa.OpTrunc:
		return p.cast(ssa.OpTrunc, v.Flags&inner.Flags, inner.Operand(0), v.Type)
	case isExtension(inner) && v.Op == ssa.OpTrunc:
		return p.resize(inner.Op, inner.Operand(0), v.Type)
	case inner.Op == ssa.OpZExt, inner.Op == ssa.OpSExt && (v.Op == ssa.OpSExt || v.Flags&ssa.FlagNNeg != 0):
		return p.cast(inner.Op, inner.Flags, inner.Operand(0), v.Type)
	}
	return nil
}

// ext(trunc x) => x at the new width if the trunc lost nothing. Otherwise zext(trunc x) is a mask.
func extendTruncated(p *Pass, v *ssa.Value) *ssa.Value {
	narrow := v.Operand(0)
	if narrow.Op != ssa.OpTrunc || !narrow.Operand(0).Type.IsInt() {
		return nil
	}
	x := narrow.Operand(0)
	switch {
	case v.Op == ssa.OpSExt && (narrow.Flags&nsw != 0 || p.simp.Range(x).FitsSigned(narrow.Type)),
		v.Op == ssa.OpZExt && (narrow.Flags&nuw != 0 || p.simp.Range(x).UMax <= narrow.Type.Mask()):
		return p.resize(v.Op, x, v.Type)
	case v.Op == ssa.OpZExt && x.Type == v.Type:
		return p.withConst(ssa.OpAnd, 0, x, narrow.Type.Mask())
	}
	return nil
}

// zext(trunc(x) & C) => x & C
func extendMasked(p *Pass, v *ssa.Value) *ssa.Value {
	narrow, n, ok := withConst(v.Operand(0), ssa.OpAnd)
	if !ok || !v.Operand(0).HasOneUse() || narrow.Op != ssa.OpTrunc || narrow.Operand(0).Type != v.Type {
		return nil
	}
	return p.withConst(ssa.OpAnd, 0, narrow.Operand(0), n)
}

// sext x => zext x, if x is not negative
func extendNonNegative(p *Pass, v *ssa.Value) *ssa.Value {
	if !p.isNonNegativeHere(v.Operand(0)) {
		return nil
	}
	return p.cast(ssa.OpZExt, ssa.FlagNNeg, v.Operand(0), v.Type)
}

// zext(x != 0) => x, if that is 0 or 1
func extendBitTest(p *Pass, v *ssa.Value) *ssa.Value {
	test := v.Operand(0)
	x, n, ok := withConst(test, ssa.OpICmp)
	if !ok || n != 0 || test.Pred != ssa.PredNE || p.simp.Range(x).UMax > 1 {
		return nil
	}
	return p.resize(ssa.OpZExt, x, v.Type)
}

// narrowing counts what computing v in a narrower type saves: the extensions that go, less the truncs that come.
// It returns false if v itself is to be cut by a trunc.
func (p *Pass) narrowing(v *ssa.Value, t *ssa.Type, depth int) (saved int, opens bool) {
	const deepest = 5
	switch {
	case v.IsConst(ssa.ConstInt):
		return 0, true
	case isExtension(v) && v.Operand(0).Type == t && v.HasOneUse():
		return 1, true
	case isExtension(v) && v.Operand(0).Type == t, (isExtension(v) || v.Op == ssa.OpTrunc) && v.HasOneUse():
		return 0, true
	case depth == deepest || !v.HasOneUse() || !p.keepsLowBits(v, t):
		return -1, false
	}
	for i := v.NumOperands() - 2; i < v.NumOperands(); i++ {
		part, _ := p.narrowing(v.Operand(i), t, depth+1)
		saved += part
	}
	if saved < 0 {
		return -1, false
	}
	return saved, true
}

// keepsLowBits reports whether v's low bits are what its operation gives on the low bits of its last two operands.
func (p *Pass) keepsLowBits(v *ssa.Value, t *ssa.Type) bool {
	switch v.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpSelect:
		return true
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		x, n, ok := shiftOf(v, v.Op)
		return ok && n < uint64(t.Bits) &&
			(v.Op == ssa.OpShl || v.Op == ssa.OpLShr && p.simp.Range(x).UMax <= t.Mask() || v.Op == ssa.OpAShr && p.simp.Range(x).FitsSigned(t))
	}
	return false
}

// narrowed makes trunc v in the way that [Pass.narrowing] counted.
func (p *Pass) narrowed(v *ssa.Value, t *ssa.Type, depth int) *ssa.Value {
	if _, opens := p.narrowing(v, t, depth); !opens || v.Const != nil || v.Op.IsCast() {
		return p.cast(ssa.OpTrunc, 0, v, t)
	}
	last := v.NumOperands() - 1
	x, y := p.narrowed(v.Operand(last-1), t, depth+1), p.narrowed(v.Operand(last), t, depth+1)
	if v.Op == ssa.OpSelect {
		return p.chooseLike(v, x, y)
	}
	return p.binary(v.Op, 0, x, y)
}

// trunc(ext(x) + ext(y)) => x + y, for any tree of operations whose low bits need only low bits
func narrowTree(p *Pass, v *ssa.Value) *ssa.Value {
	wide := v.Operand(0)
	if !wide.Type.IsInt() || wide.Op.IsCast() || !wide.IsInstruction() || !p.mayNarrow(wide.Type, v.Type) {
		return nil
	}
	if _, opens := p.narrowing(wide, v.Type, 0); !opens {
		return nil
	}
	return p.narrowed(wide, v.Type, 0)
}

// bitcast(bitcast x) => bitcast x
func bitcastChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner := v.Operand(0)
	if inner.Op != ssa.OpBitCast {
		return nil
	}
	// A vector in between would decide how far poison spreads, and the other types convert only to some.
	x := inner.Operand(0)
	if x.Type.Kind != ssa.PointerType || inner.Type.Kind != ssa.PointerType || v.Type.Kind != ssa.PointerType {
		return nil
	}
	return p.cast(ssa.OpBitCast, 0, x, v.Type)
}

// sitofp(ext x) => sitofp x or uitofp x
func convertExtended(p *Pass, v *ssa.Value) *ssa.Value {
	wide := v.Operand(0)
	switch {
	case wide.Op == ssa.OpZExt:
		return p.cast(ssa.OpUIToFP, 0, wide.Operand(0), v.Type)
	case wide.Op == ssa.OpSExt && v.Op == ssa.OpSIToFP:
		return p.cast(ssa.OpSIToFP, 0, wide.Operand(0), v.Type)
	}
	return nil
}
