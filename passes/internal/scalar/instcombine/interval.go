package instcombine

import "github.com/llopt/llopt/llirext/ssa"

// interval is the integers of a type from first up to last, which may wrap round. It is neither empty nor all of them.
// Every compare with a constant tests for one, so adding to its operand or joining two tests is arithmetic on intervals.
type interval struct{ first, last, mask uint64 }

// intervalOf returns the x for which "x pred n" holds. It returns false if that is none or all.
func intervalOf(pred ssa.Pred, n uint64, t *ssa.Type) (interval, bool) {
	mask, least := t.Mask(), uint64(0)
	if isSigned(pred) {
		least = signBit(t)
	}
	most := (least - 1) & mask
	switch pred & ssa.PredOutcomes {
	case ssa.PredEQ:
		return interval{n, n, mask}, true
	case ssa.PredLT | ssa.PredEQ:
		return interval{least, n, mask}, n != most
	case ssa.PredGT | ssa.PredEQ:
		return interval{n, most, mask}, n != least
	}
	r, ok := intervalOf(pred.Inverse(ssa.OpICmp), n, t)
	return r.complement(), ok
}

func (r interval) complement() interval {
	return interval{(r.last + 1) & r.mask, (r.first - 1) & r.mask, r.mask}
}

func (r interval) plus(n uint64) interval {
	return interval{(r.first + n) & r.mask, (r.last + n) & r.mask, r.mask}
}

// span is the number of members, less one.
func (r interval) span() uint64 { return (r.last - r.first) & r.mask }

func (r interval) has(n uint64) bool { return (n-r.first)&r.mask <= r.span() }

func (r interval) contains(s interval) bool {
	return s.span() <= r.span() && (s.first-r.first)&r.mask <= r.span()-s.span()
}

// union joins two intervals that overlap or touch. If all is set, the two cover everything.
func (r interval) union(s interval) (joined interval, all, ok bool) {
	for range 2 {
		start := (s.first - r.first) & r.mask
		if start <= r.span()+1 {
			all = s.span() >= r.mask-start
			return interval{r.first, (r.first + max(r.span(), start+s.span())) & r.mask, r.mask}, all, true
		}
		r, s = s, r
	}
	return r, false, false
}

// differsInOneBit reports whether flipping one bit turns the members of an interval into those of another.
func (r interval) differsInOneBit(s interval) bool {
	bit := r.first ^ s.first
	return isPowerOfTwo(bit) && r.last^s.last == bit && r.first <= r.last && r.first^r.last < bit
}

// asCompare returns the one compare that tests for the interval, if there is one. Its predicate is strict.
func (r interval) asCompare() (pred ssa.Pred, n uint64, ok bool) {
	outside, sign := r.complement(), r.mask>>1+1
	switch {
	case r.span() == 0:
		return ssa.PredEQ, r.first, true
	case outside.span() == 0:
		return ssa.PredNE, outside.first, true
	case r.first == sign:
		return ssa.PredSigned | ssa.PredLT, outside.first, true
	case outside.first == sign:
		return ssa.PredSigned | ssa.PredGT, outside.last, true
	case r.first == 0:
		return ssa.PredLT, outside.first, true
	case outside.first == 0:
		return ssa.PredGT, outside.last, true
	}
	return 0, 0, false
}

// testFor makes the test whether x is in an interval.
func (p *Pass) testFor(x *ssa.Value, r interval) *ssa.Value {
	if pred, n, ok := r.asCompare(); ok {
		return p.compareTo(pred, x, n)
	}
	if outside := r.complement(); outside.span() < r.span() {
		return p.compareTo(ssa.PredGT, p.withConst(ssa.OpAdd, 0, x, -outside.first), outside.span())
	}
	return p.compareTo(ssa.PredLT, p.withConst(ssa.OpAdd, 0, x, -r.first), r.span()+1)
}

// testOf matches a compare of an integer with a constant.
func testOf(v *ssa.Value) (x *ssa.Value, r interval, ok bool) {
	x, n, ok := withConst(v, ssa.OpICmp)
	if !ok {
		return nil, r, false
	}
	r, ok = intervalOf(v.Pred, n, x.Type)
	return x, r, ok
}

// rangeTestOf is [testOf], which also looks through the addition of a constant.
func rangeTestOf(v *ssa.Value) (x *ssa.Value, r interval, ok bool) {
	x, r, ok = testOf(v)
	if !ok {
		return nil, r, false
	}
	if inner, n, adds := withConst(x, ssa.OpAdd); adds {
		return inner, r.plus(-n), true
	}
	return x, r, true
}
