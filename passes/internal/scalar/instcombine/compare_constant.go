package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// This file has the rules for a test: a compare with a constant.

// x <= C => x < C+1, x <unsigned 1 => x == 0, and so on: one spelling for each test
func canonicalTest(p *Pass, v *ssa.Value) *ssa.Value {
	x, r, ok := testOf(v)
	if !ok || x.Type.IsBool() {
		return nil
	}
	pred, n, _ := r.AsCompare()
	if pred == v.Pred {
		return nil
	}
	return p.compareTo(pred, x, n)
}

// x + C < D => x < D - C, if the sum does not wrap or the test is one compare all the same
func testOfSum(p *Pass, v *ssa.Value) *ssa.Value {
	total, r, ok := testOf(v)
	if !ok {
		return nil
	}
	x, m, ok := withConst(total, ssa.OpAdd)
	// A loop that tests its counter after the step should not keep the old value alive too.
	if !ok || !total.HasOneUse() && (x.Op == ssa.OpPhi || v.Pred.IsEquality()) {
		return nil
	}
	if pred, n, ok := r.Plus(-m).AsCompare(); ok {
		return p.compareTo(pred, x, n)
	}
	rest := v.Operand(1).Const.Bits - m
	if total.Flags&keptByAdding(rest&r.Mask, m, x.Type)&wrapFlag(v.Pred) == 0 {
		return nil
	}
	return p.compareTo(v.Pred, x, rest)
}

// x - y == 0 => x == y, and (x ^ C) == D => x == (C ^ D), for any operation that can be undone
func testOfInvertible(p *Pass, v *ssa.Value) *ssa.Value {
	result, n, ok := withConst(v, ssa.OpICmp)
	if !ok || result.Op != ssa.OpSub && result.Op != ssa.OpXor {
		return nil
	}
	x, y := operands(result)
	equality := v.Pred.IsEquality()
	switch {
	case equality && result.Op == ssa.OpXor && y.IsConst(ssa.ConstInt) && result.HasOneUse():
		return p.compareTo(v.Pred, x, n^y.Const.Bits)
	case equality && result.Op == ssa.OpSub && x.IsConst(ssa.ConstInt):
		return p.compareTo(v.Pred, y, x.Const.Bits-n)
	case n == 0 && equality && (result.HasOneUse() || x.Op == ssa.OpPtrToInt && y.Op == ssa.OpPtrToInt):
		return p.compare(v.Pred, x, y)
	case !isSigned(v.Pred) || result.Flags&nsw == 0 || !result.HasOneUse():
		return nil
	case n == 0:
		return p.compare(v.Pred, x, y)
	case v.Pred == ssa.PredSigned|ssa.PredLT && signed(n, x.Type) == 1, v.Pred == ssa.PredSigned|ssa.PredGT && signed(n, x.Type) == -1:
		return p.compare(v.Pred|ssa.PredEQ, x, y)
	}
	return nil
}

// x /exact C < D => x < C * D
func testOfExactQuotient(p *Pass, v *ssa.Value) *ssa.Value {
	quotient, n, ok := withConst(v, ssa.OpICmp)
	if !ok {
		return nil
	}
	x, divisor, divisionSigned, ok := exactQuotientOf(quotient)
	if !ok || n != 0 && !quotient.HasOneUse() || isSigned(v.Pred) && !divisionSigned {
		return nil
	}
	magnitude := min(n, -n&x.Type.Mask())
	if keptByMultiplying(magnitude, divisor, x.Type)&nsw == 0 || magnitude != n && !divisionSigned {
		return nil
	}
	return p.compareTo(v.Pred, x, n*divisor)
}

// x >> C < D => x < D << C, also for an unsigned division
func testOfQuotient(p *Pass, v *ssa.Value) *ssa.Value {
	quotient, r, ok := testOf(v)
	if !ok || !quotient.HasOneUse() {
		return nil
	}
	x, divisor, ok := withConst(quotient, ssa.OpUDiv)
	if !ok {
		x, divisor, ok = shiftOf(quotient, ssa.OpLShr)
		divisor = 1 << divisor
	}
	below := r.First == 0
	if !below {
		r = r.Complement()
	}
	if !ok || divisor == 0 || r.First != 0 || keptByMultiplying(r.Last+1, divisor, x.Type)&nuw == 0 {
		return nil
	}
	r.Last = (r.Last+1)*divisor - 1
	if !below {
		r = r.Complement()
	}
	return p.testFor(x, r)
}

// x * C < D => x < D / C, if the product does not wrap and C divides D
func testOfProduct(p *Pass, v *ssa.Value) *ssa.Value {
	product, n, ok := withConst(v, ssa.OpICmp)
	if !ok {
		return nil
	}
	x, m, flags, ok := multipleOf(product)
	if !ok || signed(m, x.Type) <= 0 || signed(n, x.Type) < 0 || n%m != 0 {
		return nil
	}
	if flags&wrapFlag(v.Pred) == 0 && (flags == 0 || !v.Pred.IsEquality()) {
		return nil
	}
	return p.compareTo(v.Pred, x, n/m)
}

// (x >> C) & D == E => x & (D << C) == E << C
func testOfField(p *Pass, v *ssa.Value) *ssa.Value {
	field, n, ok := withConst(v, ssa.OpICmp)
	if !ok || !v.Pred.IsEquality() || !field.HasOneUse() {
		return nil
	}
	shifted, mask, ok := withConst(field, ssa.OpAnd)
	if !ok || !shifted.HasOneUse() {
		return nil
	}
	x, count, ok := shiftOf(shifted, ssa.OpLShr)
	if !ok || (mask|n) > x.Type.Mask()>>count {
		return nil
	}
	return p.compareTo(v.Pred, p.withConst(ssa.OpAnd, 0, x, mask<<count), n<<count)
}

// x & 4 == 4 => x & 4 != 0, x & sign != 0 => x < 0, and x & -8 == 0 => x <unsigned 8
func testOfMask(p *Pass, v *ssa.Value) *ssa.Value {
	masked, n, ok := withConst(v, ssa.OpICmp)
	if !ok || !v.Pred.IsEquality() {
		return nil
	}
	x, mask, ok := withConst(masked, ssa.OpAnd)
	switch {
	case !ok:
		return nil
	case n == mask && isPowerOfTwo(mask):
		return p.compareTo(v.Pred.Inverse(ssa.OpICmp), masked, 0)
	case n != 0 || !masked.HasOneUse() || !isPowerOfTwo(-mask&x.Type.Mask()):
		return nil
	case v.Pred == ssa.PredEQ:
		return p.compareTo(ssa.PredLT, x, -mask)
	}
	return p.compareTo(ssa.PredGT, x, ^mask)
}

// x % 2^C == 0 => x & (2^C - 1) == 0, for a signed remainder. To equal more than 0 the sign must be clear too.
func testOfRemainder(p *Pass, v *ssa.Value) *ssa.Value {
	remainder, n, ok := withConst(v, ssa.OpICmp)
	if !ok || !v.Pred.IsEquality() || !remainder.HasOneUse() {
		return nil
	}
	x, divisor, ok := withConst(remainder, ssa.OpSRem)
	if !ok || !isPowerOfTwo(divisor) || n >= divisor {
		return nil
	}
	mask := divisor - 1
	if n != 0 {
		mask |= signBit(x.Type)
	}
	return p.compareTo(v.Pred, p.withConst(ssa.OpAnd, 0, x, mask), n)
}

// min(x, C) == D => x == D, or whichever one compare of x it comes to
func testOfExtreme(p *Pass, v *ssa.Value) *ssa.Value {
	call, r, ok := testOf(v)
	if !ok || call.Op != ssa.OpCall {
		return nil
	}
	wins, ok := call.Call.Intrinsic.Extreme()
	if !ok {
		return nil
	}
	x, constant := call.Operand(1), call.Operand(2)
	if x.Const != nil {
		x, constant = constant, x
	}
	limit, ok := constant.Int()
	if !ok {
		return nil
	}
	beyond, ok := ranges.IntervalOf(wins.Swapped(), limit, call.Type)
	passes := r.Has(limit)
	if !passes {
		r = r.Complement()
	}
	r, all, joins := r.Union(beyond)
	if _, _, simple := r.AsCompare(); !ok || !joins || all || !simple {
		return nil
	}
	if !passes {
		r = r.Complement()
	}
	return p.testFor(x, r)
}

// scmp(x, y) < 0 => x < y
func testOfThreeWay(p *Pass, v *ssa.Value) *ssa.Value {
	order, r, ok := rangeTestOf(v)
	if ok && negOf(order) != nil {
		order, r = negOf(order), ranges.Interval{First: -r.Last & r.Mask, Last: -r.First & r.Mask, Mask: r.Mask}
	}
	if !ok || !isThreeWay(order) {
		return nil
	}
	var pred ssa.Pred
	for i, outcome := range [...]ssa.Pred{ssa.PredLT, ssa.PredEQ, ssa.PredGT} {
		if r.Has(uint64(i - 1)) {
			pred |= outcome
		}
	}
	switch {
	case pred == 0 || pred == ssa.PredOutcomes:
		return p.ed.Bool(pred != 0)
	case order.Is(ssa.IntrinsicSCmp) && !pred.IsEquality():
		pred |= ssa.PredSigned
	}
	return p.compare(pred, order.Operand(1), order.Operand(2))
}

// ext(x) + C < D => the same test of x, so that it can join the others on x
func narrowRangeTest(p *Pass, v *ssa.Value) *ssa.Value {
	wide, r, ok := rangeTestOf(v)
	if !ok || !isExtension(wide) || !v.Operand(0).HasOneUse() || !p.mayNarrow(wide.Type, wide.Operand(0).Type) {
		return nil
	}
	x := wide.Operand(0)
	mask := x.Type.Mask()
	possible := ranges.Interval{First: 0, Last: mask, Mask: r.Mask}
	if wide.Op == ssa.OpSExt {
		possible = possible.Plus(-signBit(x.Type))
	}
	for _, inside := range [...]ranges.Interval{r, r.Complement()} {
		if possible.Contains(inside) && inside != possible {
			return p.testFor(x, ranges.Interval{First: r.First & mask, Last: r.Last & mask, Mask: mask})
		}
	}
	return nil
}

// trunc(x) < C => x < C, if the trunc lost nothing
func widenCompare(p *Pass, v *ssa.Value) *ssa.Value {
	narrow, n, ok := withConst(v, ssa.OpICmp)
	if !ok || narrow.Op != ssa.OpTrunc || !narrow.Operand(0).Type.IsInt() || !narrow.HasOneUse() {
		return nil
	}
	x := narrow.Operand(0)
	switch {
	case !isSigned(v.Pred) && (narrow.Flags&nuw != 0 || p.simp.Range(x).UMax <= narrow.Type.Mask()):
		return p.compareTo(v.Pred, x, n)
	case narrow.Flags&nsw != 0 || p.simp.Range(x).FitsSigned(narrow.Type):
		return p.compareTo(v.Pred, x, uint64(signed(n, narrow.Type)))
	}
	return nil
}

// x & 4 <unsigned 4 => x & 4 == 0: a test that only the least possible value passes, or fails, is an equality
func testOfLeast(p *Pass, v *ssa.Value) *ssa.Value {
	x, r, ok := testOf(v)
	if !ok || v.Pred.IsEquality() || x.Op == ssa.OpPhi {
		return nil
	}
	b := p.simp.Range(x)
	pred := ssa.PredEQ
	if !r.Has(b.UMin) {
		r, pred = r.Complement(), ssa.PredNE
	}
	next := b.UMin + 1 // no possible value lies between the two
	if b.UMin == 0 {
		next = ^b.Zero & (b.Zero + 1)
	}
	if outside := r.Complement(); next > b.UMax || outside.First > next || outside.Last < b.UMax || outside.First > outside.Last {
		return nil
	}
	return p.compareTo(pred, x, b.UMin)
}
