package instcombine

import "github.com/llopt/llopt/llirext/ssa"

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
		op, a, b, ok := logicOf(v)
		if !ok || !b.Op.IsCompare() {
			return nil
		}
		if a.Op.IsCompare() {
			return join(p, junction{op, a, b, v.Op == ssa.OpSelect})
		}
		innerOp, x, last, ok := logicOf(a)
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
		r = r.complement()
	}
	if masked, mask, ok := withConst(x, ssa.OpAnd); ok {
		if outside := r.complement(); outside.span() == 0 && isPowerOfTwo(mask) {
			return maskTest{masked, mask, outside.first ^ mask}, outside.first&^mask == 0
		}
		return maskTest{masked, mask, r.first}, r.span() == 0 && r.first&^mask == 0
	}
	free := r.span() // an aligned interval leaves some low bits free
	return maskTest{x, r.mask &^ free, r.first}, isPowerOfTwo(free+1) && r.first&free == 0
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
		s = s.complement()
	}
	if s.first != 0 || !isPowerOfTwo(s.last+1) || j.lazy && !p.poisonImplies(y, a, 0) {
		return nil
	}
	return p.testFor(p.binary(ssa.OpOr, 0, x, y), r)
}

// x < a & x < b => x < min(a, b), in a loop that changes only x
func joinLimits(p *Pass, j junction) *ssa.Value {
	op, a, b := j.op, j.first, j.second
	if a.Op != ssa.OpICmp || b.Op != ssa.OpICmp || a.Pred != b.Pred || isEquality(a.Pred) || !a.HasOneUse() || !b.HasOneUse() {
		return nil
	}
	x, first := operands(a)
	second, loop := b.Operand(1), p.dom.Loop(p.at.Block)
	varies := func(w *ssa.Value) bool { return w.IsInstruction() && p.dom.InLoop(w.Block, loop) }
	if loop == nil || b.Operand(0) != x || !x.Type.IsInt() || !varies(x) || varies(first) || varies(second) {
		return nil
	}
	if j.lazy && !p.poisonImplies(second, a, 0) {
		second = p.builder().Freeze(second)
	}
	wins := a.Pred
	if op == ssa.OpOr {
		wins = wins.Swapped()
	}
	limit := p.extreme(wins, first, second)
	if limit == nil {
		return nil
	}
	return p.compare(a.Pred, x, limit)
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
	if !isEquality(a.Pred) && !isEquality(other) && isSigned(a.Pred) != isSigned(other) {
		return nil
	}
	pred := (a.Pred | other) & ssa.PredOutcomes
	if op == ssa.OpAnd {
		pred &= a.Pred & other
	}
	switch {
	case pred == 0 || pred == ssa.PredOutcomes:
		return p.ed.Bool(pred != 0)
	case !isEquality(pred):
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
		r, s = r.complement(), s.complement()
	}
	joined, all, ok := r.union(s)
	bit := r.first ^ s.first
	switch {
	case !ok && a.HasOneUse() && b.HasOneUse() && r.differsInOneBit(s):
		// As upper and lower case do. Without that bit, both are the lower one.
		x, joined = p.withConst(ssa.OpAnd, 0, x, ^bit), interval{r.first &^ bit, r.last &^ bit, r.mask}
	case !ok:
		return nil
	case all:
		return p.ed.Bool(op == ssa.OpOr)
	case joined == r:
		return a
	}
	if op == ssa.OpAnd {
		joined = joined.complement()
	}
	if _, _, simple := joined.asCompare(); !simple && !a.HasOneUse() && !b.HasOneUse() {
		return nil
	}
	return p.testFor(x, joined)
}
