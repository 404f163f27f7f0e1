package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// This file converts between intervals and tests. A test is a compare of an integer with a constant.

// testFor makes the test whether x is in an interval.
func (p *Pass) testFor(x *ssa.Value, r ranges.Interval) *ssa.Value {
	if pred, n, ok := r.AsCompare(); ok {
		return p.compareTo(pred, x, n)
	}
	if outside := r.Complement(); outside.Span() < r.Span() {
		return p.compareTo(ssa.PredGT, p.withConst(ssa.OpAdd, 0, x, -outside.First), outside.Span())
	}
	return p.compareTo(ssa.PredLT, p.withConst(ssa.OpAdd, 0, x, -r.First), r.Span()+1)
}

// testOf matches a compare of an integer with a constant.
func testOf(v *ssa.Value) (x *ssa.Value, r ranges.Interval, ok bool) {
	x, n, ok := withConst(v, ssa.OpICmp)
	if !ok {
		return nil, r, false
	}
	r, ok = ranges.IntervalOf(v.Pred, n, x.Type)
	return x, r, ok
}

// rangeTestOf is [testOf], which also looks through the addition of a constant.
func rangeTestOf(v *ssa.Value) (x *ssa.Value, r ranges.Interval, ok bool) {
	x, r, ok = testOf(v)
	if !ok {
		return nil, r, false
	}
	if inner, n, adds := withConst(x, ssa.OpAdd); adds {
		return inner, r.Plus(-n), true
	}
	return x, r, true
}
