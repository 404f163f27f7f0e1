package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// This file has the rules that join two conditions into one.

// junction is the and or the or of two conditions.
type junction struct {
	op            ssa.Op
	first, second *ssa.Value
	// lazy is set if poison in the second does not count where the first decides.
	lazy bool
}

// joining makes a rule of a way to join two conditions. It also finds them as the last two of (x | a) | b.
func joining(join func(p *Pass, j junction) *ssa.Value) func(p *Pass, v *ssa.Value) *ssa.Value {
	return func(p *Pass, v *ssa.Value) *ssa.Value {
		op, a, b, ok := v.AndOr()
		if !ok || !b.Op.IsCompare() {
			return nil
		}
		if a.Op.IsCompare() {
			return join(p, junction{op, a, b, v.Op == ssa.OpSelect})
		}
		innerOp, x, last, ok := a.AndOr()
		if !ok || innerOp != op || !a.HasOneUse() || !last.Op.IsCompare() {
			return nil
		}
		joined := join(p, junction{op, last, b, v.Op == ssa.OpSelect})
		if joined == nil {
			return nil
		}
		return p.junction(op, v.Op == ssa.OpSelect || a.Op == ssa.OpSelect, x, joined)
	}
}

// maskTest says that x & mask is bits.
type maskTest struct {
	x          *ssa.Value
	mask, bits uint64
}

// maskTestOf matches a compare that is a test of some bits when it has an outcome.
func maskTestOf(v *ssa.Value, outcome bool) (maskTest, bool) {
	x, r, ok := testOf(v)
	if !ok {
		return maskTest{}, false
	}
	if !outcome {
		r = r.Complement()
	}
	if masked, mask, ok := withConst(x, ssa.OpAnd); ok {
		if outside := r.Complement(); outside.Span() == 0 && isPowerOfTwo(mask) {
			return maskTest{masked, mask, outside.First ^ mask}, outside.First&^mask == 0
		}
		return maskTest{masked, mask, r.First}, r.Span() == 0 && r.First&^mask == 0
	}
	free := r.Span() // an aligned interval leaves some low bits free
	return maskTest{x, r.Mask &^ free, r.First}, isPowerOfTwo(free+1) && r.First&free == 0
}

// (x & C) == D & (x & E) == F => (x & (C | E)) == (D | F)
func joinMaskTests(p *Pass, j junction) *ssa.Value {
	op, a, b := j.op, j.first, j.second
	if !a.HasOneUse() || !b.HasOneUse() {
		return nil
	}
	both := op == ssa.OpAnd
	s, ok := maskTestOf(a, both)
	t, also := maskTestOf(b, both)
	pred := ssa.PredNE
	if both {
		pred = ssa.PredEQ
	}
	switch {
	case !ok || !also || s.x != t.x:
		return nil
	case (s.bits^t.bits)&s.mask&t.mask != 0:
		return p.ed.Bool(!both)
	}
	return p.compareTo(pred, p.withConst(ssa.OpAnd, 0, s.x, s.mask|t.mask), s.bits|t.bits)
}

// x == 0 & y == 0 => (x | y) == 0, and x < 0 | y < 0 => (x | y) < 0
func joinZeroTests(p *Pass, j junction) *ssa.Value {
	op, a, b := j.op, j.first, j.second
	if !a.HasOneUse() || !b.HasOneUse() {
		return nil
	}
	x, r, ok := testOf(a)
	y, s, also := testOf(b)
	if !ok || !also || r != s {
		return nil
	}
	if op == ssa.OpOr {
		s = s.Complement()
	}
	if s.First != 0 || !isPowerOfTwo(s.Last+1) || j.lazy && !poison.Implies(p.ed.Func, y, a) {
		return nil
	}
	return p.testFor(p.binary(ssa.OpOr, 0, x, y), r)
}

// x < y | x == y => x <= y
func joinCompares(p *Pass, j junction) *ssa.Value {
	op, a, b := j.op, j.first, j.second
	if !a.Op.IsCompare() || b.Op != a.Op {
		return nil
	}
	x, y := operands(a)
	other := b.Pred
	switch {
	case b.Operand(0) == y && b.Operand(1) == x:
		other = other.Swapped()
	case b.Operand(0) != x || b.Operand(1) != y:
		return nil
	}
	if a.Op == ssa.OpFCmp && op == ssa.OpAnd {
		return p.compare(a.Pred&other, x, y)
	}
	if a.Op == ssa.OpFCmp {
		return p.compare(a.Pred|other, x, y)
	}
	if !a.Pred.IsEquality() && !other.IsEquality() && isSigned(a.Pred) != isSigned(other) {
		return nil
	}
	pred := (a.Pred | other) & ssa.PredOutcomes
	if op == ssa.OpAnd {
		pred &= a.Pred & other
	}
	switch {
	case pred == 0 || pred == ssa.PredOutcomes:
		return p.ed.Bool(pred != 0)
	case !pred.IsEquality():
		pred |= (a.Pred | other) & ssa.PredSigned
	}
	return p.compare(pred, x, y)
}

// x >= C & x <= D => x - C <=unsigned D - C, and any other two tests of one value that leave one interval
func joinRanges(p *Pass, j junction) *ssa.Value {
	op, a, b := j.op, j.first, j.second
	x, r, ok := rangeTestOf(a)
	y, s, also := rangeTestOf(b)
	if !ok || !also || x != y {
		return nil
	}
	if op == ssa.OpAnd {
		r, s = r.Complement(), s.Complement()
	}
	joined, all, ok := r.Union(s)
	bit := r.First ^ s.First
	switch {
	case !ok && a.HasOneUse() && b.HasOneUse() && r.DiffersInOneBit(s):
		// As upper and lower case do. Without that bit, both are the lower one.
		x, joined = p.withConst(ssa.OpAnd, 0, x, ^bit), ranges.Interval{First: r.First &^ bit, Last: r.Last &^ bit, Mask: r.Mask}
	case !ok:
		return nil
	case all:
		return p.ed.Bool(op == ssa.OpOr)
	case joined == r:
		return a
	}
	if op == ssa.OpAnd {
		joined = joined.Complement()
	}
	if _, _, simple := joined.AsCompare(); !simple && !a.HasOneUse() && !b.HasOneUse() {
		return nil
	}
	return p.testFor(x, joined)
}
