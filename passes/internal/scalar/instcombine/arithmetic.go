package instcombine

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// C op x => x op C
func constantLast(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	if x.Const == nil || y.Const != nil || x.Type != y.Type {
		return nil
	}
	p.ed.SetOperand(v, 0, y)
	p.ed.SetOperand(v, 1, x)
	if v.Op.IsCompare() {
		p.ed.SetPred(v, v.Pred.Swapped())
	}
	return v
}

// x - C => x + -C, and -1 - x => ~x
func subConstant(p *Pass, v *ssa.Value) *ssa.Value {
	if isConst(v.Operand(0), maskOf(v)) {
		return p.not(v.Operand(1))
	}
	x, n, ok := withConst(v, ssa.OpSub)
	if !ok {
		return nil
	}
	return p.withConst(ssa.OpAdd, v.Flags&flagIf(n != signBit(v.Type), nsw), x, -n)
}

// addendOf matches x + n, however that is written, and returns the flags that it has as an add.
func addendOf(v *ssa.Value) (x *ssa.Value, n uint64, flags ssa.Flags, ok bool) {
	if v.Type.Kind == ssa.VectorType {
		x, n, ok = withConst(v, ssa.OpAdd)
		return x, n, v.Flags, ok
	}
	x, addend, flags := linear.Addend(linear.AsWritten{}, v)
	return x, uint64(addend) & v.Type.Mask(), flags, x != v
}

// (x + C) + D => x + (C + D)
func addChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner, n, ok := withConst(v, ssa.OpAdd)
	if !ok {
		return nil
	}
	x, m, flags, ok := addendOf(inner)
	if !ok {
		return nil
	}
	return p.withConst(ssa.OpAdd, v.Flags&flags&keptByAdding(m, n, v.Type), x, m+n)
}

// ext(x + C) + D => ext(x) + (C + D), if the inner sum does not wrap
func addAcrossExtension(p *Pass, v *ssa.Value) *ssa.Value {
	wide, n, ok := withConst(v, ssa.OpAdd)
	if !ok || !isExtension(wide) || !wide.HasOneUse() {
		return nil
	}
	x, m, flags, ok := addendOf(wide.Operand(0))
	switch {
	case !ok || !wide.Operand(0).HasOneUse():
		return nil
	case wide.Op == ssa.OpSExt && flags&nsw != 0:
		m = uint64(signed(m, x.Type))
	case wide.Op == ssa.OpSExt || flags&nuw == 0:
		return nil
	}
	return p.withConst(ssa.OpAdd, 0, p.cast(wide.Op, 0, x, v.Type), m+n)
}

// (x * C) * D => x * (C * D), where either may be a shl
func multiplyChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner, n, flags, ok := multipleOf(v)
	if !ok {
		return nil
	}
	x, m, innerFlags, ok := multipleOf(inner)
	if !ok {
		return nil
	}
	return p.withConst(ssa.OpMul, flags&innerFlags&keptByMultiplying(m, n, v.Type), x, m*n)
}

// x * 2^C => x << C, and x * -1 => 0 - x
func multiplyByPowerOfTwo(p *Pass, v *ssa.Value) *ssa.Value {
	x, n, ok := withConst(v, ssa.OpMul)
	switch {
	case ok && isPowerOfTwo(n):
		return p.withConst(ssa.OpShl, v.Flags&^flagIf(n == signBit(v.Type), nsw), x, log2(n))
	case ok && n == maskOf(v):
		return p.neg(v.Flags&nsw, x)
	}
	return nil
}

// x * (1 << y) => x << y, and x * zext(c) => c ? x : 0
func multiplyByBit(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	for range 2 {
		if y.Op == ssa.OpShl && isConst(y.Operand(0), 1) {
			return p.binary(ssa.OpShl, v.Flags&nuw, x, y.Operand(1))
		}
		if cond := flagOf(y); cond != nil {
			return p.choose(cond, x, p.like(x, 0))
		}
		x, y = y, x
	}
	return nil
}

// exactQuotientOf matches an exact division by a positive constant, written as a division or a shift.
func exactQuotientOf(v *ssa.Value) (x *ssa.Value, divisor uint64, isSigned, ok bool) {
	if v.Flags&exact == 0 {
		return nil, 0, false, false
	}
	x, divisor, ok = withConst(v, v.Op)
	if isShift(v.Op) {
		divisor = 1 << divisor
	}
	return x, divisor, v.Op == ssa.OpSDiv || v.Op == ssa.OpAShr, ok && signed(divisor, v.Type) > 0 && divisor <= v.Type.Mask()
}

// (x /exact C) * D => x * (D / C) or x /exact (C / D)
func multiplyQuotient(p *Pass, v *ssa.Value) *ssa.Value {
	quotient, n, _, ok := multipleOf(v)
	if !ok || signed(n, v.Type) <= 0 {
		return nil
	}
	x, divisor, isSigned, ok := exactQuotientOf(quotient)
	switch {
	case !ok:
		return nil
	case n%divisor == 0:
		return p.withConst(ssa.OpMul, 0, x, n/divisor)
	case divisor%n != 0 || !quotient.HasOneUse():
		return nil
	case isSigned:
		return p.withConst(ssa.OpSDiv, exact, x, divisor/n)
	}
	return p.withConst(ssa.OpUDiv, exact, x, divisor/n)
}

// A division by 2^C or by 1 << y is a shift, and a remainder a mask. A signed division must be exact for that.
func divideByPowerOfTwo(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	n, constant := y.Int()
	var count *ssa.Value
	switch {
	case constant && isPowerOfTwo(n):
		count = p.like(y, log2(n))
	case y.Op == ssa.OpShl && isConst(y.Operand(0), 1):
		count = y.Operand(1)
	default:
		return nil
	}
	switch {
	case v.Op == ssa.OpUDiv:
		return p.binary(ssa.OpLShr, v.Flags, x, count)
	case v.Op == ssa.OpURem:
		return p.binary(ssa.OpAnd, 0, x, p.withConst(ssa.OpAdd, 0, y, y.Type.Mask()))
	case v.Flags&exact != 0 && constant && n != signBit(v.Type):
		return p.binary(ssa.OpAShr, exact, x, count)
	}
	return nil
}

// A signed division, remainder or shift of values that are not negative is an unsigned one.
func unsignedIfNonNegative(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	switch {
	case !p.isNonNegativeHere(x):
		return nil
	case v.Op == ssa.OpAShr:
		return p.binary(ssa.OpLShr, v.Flags, x, y)
	case !p.isNonNegativeHere(y):
		return nil
	case v.Op == ssa.OpSDiv:
		return p.binary(ssa.OpUDiv, v.Flags, x, y)
	}
	return p.binary(ssa.OpURem, 0, x, y)
}

// x / 2^C is exact if its low bits were tested.
func exactIfTested(p *Pass, v *ssa.Value) *ssa.Value {
	x, n, ok := withConst(v, ssa.OpSDiv)
	if !ok || !isPowerOfTwo(n) || v.Flags&exact != 0 {
		return nil
	}
	if (n-1)&^p.rangeHere(x).Zero != 0 {
		return nil
	}
	return p.withConst(ssa.OpSDiv, exact, x, n)
}

// (x * C) / D => x * (C / D) or x / (D / C), if the product does not wrap
func divideProduct(p *Pass, v *ssa.Value) *ssa.Value {
	product, n, ok := withConst(v, v.Op)
	if !ok || signed(n, v.Type) <= 0 {
		return nil
	}
	needed := nuw
	if v.Op == ssa.OpSDiv {
		needed = nsw
	}
	x, m, flags, ok := multipleOf(product)
	switch {
	case !ok || flags&needed == 0 || signed(m, v.Type) <= 0:
		return nil
	case m%n == 0:
		return p.withConst(ssa.OpMul, needed, x, m/n)
	case n%m == 0:
		return p.withConst(v.Op, v.Flags, x, n/m)
	}
	return nil
}

// (x / C) / D => x / (C * D)
func divideChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner, n, ok := withConst(v, v.Op)
	if !ok {
		return nil
	}
	x, m, ok := withConst(inner, v.Op)
	if !ok || m*n == 0 || keptByMultiplying(m, n, v.Type)&nsw == 0 {
		return nil
	}
	return p.withConst(v.Op, v.Flags&inner.Flags, x, m*n)
}

// x - x / y * y => x % y
func remainderOfQuotient(p *Pass, v *ssa.Value) *ssa.Value {
	x, product := operands(v)
	if product.Op != ssa.OpMul || !product.HasOneUse() {
		return nil
	}
	for i := range 2 {
		quotient, y := product.Operand(i), product.Operand(1-i)
		isDivision := quotient.Op == ssa.OpSDiv || quotient.Op == ssa.OpUDiv
		if !isDivision || !quotient.HasOneUse() || quotient.Operand(0) != x || quotient.Operand(1) != y {
			continue
		}
		if loop := p.dom.Loop(v.Block); loop != nil && !p.dom.InLoop(quotient.Block, loop) {
			continue // it would divide in every iteration
		}
		if quotient.Op == ssa.OpSDiv {
			return p.binary(ssa.OpSRem, 0, x, y)
		}
		return p.binary(ssa.OpURem, 0, x, y)
	}
	return nil
}

// zext(x) / zext(y) => zext(x / y)
func narrowDivision(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	if x.Op != ssa.OpZExt || !x.HasOneUse() || !p.mayNarrow(v.Type, x.Operand(0).Type) {
		return nil
	}
	divisor := p.unextended(y, ssa.OpZExt, x.Operand(0).Type)
	if divisor == nil {
		return nil
	}
	return p.cast(ssa.OpZExt, 0, p.binary(v.Op, v.Flags, x.Operand(0), divisor), v.Type)
}

// (x >> C) >> D => x >> (C + D)
func shiftChain(p *Pass, v *ssa.Value) *ssa.Value {
	inner, n, ok := shiftOf(v, v.Op)
	if !ok {
		return nil
	}
	x, m, ok := shiftOf(inner, v.Op)
	last := uint64(v.Type.Scalar().Bits - 1)
	switch {
	case !ok:
		return nil
	case m+n <= last:
		return p.withConst(v.Op, v.Flags&inner.Flags, x, m+n)
	case v.Op == ssa.OpAShr:
		return p.withConst(v.Op, 0, x, last)
	}
	return nil
}

// (x << C) >> D and (x >> C) << D are one shift, and a mask unless no bit was lost.
func shiftBack(p *Pass, v *ssa.Value) *ssa.Value {
	inner, n, ok := shiftOf(v, v.Op)
	if !ok || !isShift(inner.Op) || (inner.Op == ssa.OpShl) == (v.Op == ssa.OpShl) {
		return nil
	}
	x, m, ok := shiftOf(inner, inner.Op)
	if !ok {
		return nil
	}
	lossless, kept := exact, maskOf(v)<<n
	switch v.Op {
	case ssa.OpLShr:
		lossless, kept = nuw, maskOf(v)>>n
	case ssa.OpAShr:
		lossless = nsw
	}
	masks := inner.Flags&lossless == 0
	if masks && (v.Op == ssa.OpAShr || m != n && !inner.HasOneUse()) {
		return nil
	}
	if m > n {
		x = p.withConst(inner.Op, inner.Flags&lossless, x, m-n)
	} else {
		x = p.withConst(v.Op, 0, x, n-m)
	}
	if masks {
		return p.withConst(ssa.OpAnd, 0, x, kept)
	}
	return x
}

// ((x >> C) & D) << C => x & (D << C): a shift passes an operation with a constant to meet another shift
func shiftPastConstant(p *Pass, v *ssa.Value) *ssa.Value {
	middle, n, ok := shiftOf(v, v.Op)
	if !ok || !middle.HasOneUse() || !isLogic(middle.Op) && (middle.Op != ssa.OpAdd || v.Op != ssa.OpShl) {
		return nil
	}
	inner, constant := operands(middle)
	if !constant.IsConst(ssa.ConstInt) || inner.Op != ssa.OpShl && inner.Op != ssa.OpLShr || !inner.HasOneUse() {
		return nil
	}
	if _, m, ok := shiftOf(inner, inner.Op); !ok || inner.Op != v.Op && m != n && middle.Op != ssa.OpAnd {
		return nil
	}
	return p.binary(middle.Op, 0, p.withConst(v.Op, 0, inner, n), p.withConst(v.Op, 0, constant, n))
}

// zext(c) << C => c ? 2^C : 0
func shiftFlag(p *Pass, v *ssa.Value) *ssa.Value {
	flag, n, ok := shiftOf(v, ssa.OpShl)
	if !ok || flagOf(flag) == nil {
		return nil
	}
	return p.choose(flagOf(flag), p.like(v, 1<<n), p.like(v, 0))
}
