// Package dependence says whether several iterations of a loop may run in step: each instruction for all of them, before the next.
//
//	for (i = 0; i < n; i++) a[i + 4] = a[i] + b[i]        at most 4 may, and only if b does not lie just before a + 4
//
// It compares the affine forms of two addresses. What only the running program can tell becomes a [Check].
package dependence

import (
	"math"
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
)

// Access is a plain load or store in a loop.
type Access struct {
	*ssa.Value
	// Form is that of its address, and Step what one iteration adds to that. Both are known only if IsAffine is set.
	Form, Step affine.Form
	IsAffine   bool
	// Conditional is set unless it runs in every iteration, or in none.
	Conditional bool
}

// Size is how many bytes it reads or writes.
func (a *Access) Size() int64 { return a.AccessType().Size }

// Stride returns the step, if it is a constant.
func (a *Access) Stride() (int64, bool) {
	step, constant := a.Step.Number()
	return step, a.IsAffine && constant && -maxBytes < step && step < maxBytes
}

// maxBytes keeps the arithmetic on steps and distances from overflowing.
const maxBytes = 1 << 30

// Span is the bytes from Low to High past an address, as that moves.
type Span struct {
	Form      affine.Form
	Low, High int64
	// Conditional is set if one of the accesses that it stands for is.
	Conditional bool
	// isExact is set if it stands for one address.
	isExact bool
}

// Kind is a way to show at run time that the accesses of two spans do not meet in iterations that run in step.
type Kind uint8

const (
	// Apart holds if all that one span covers, over the whole loop, lies beside all that the other does.
	Apart Kind = iota
	// Behind is for two walks over whole arrays, with one step. It holds unless Y, which comes later in the loop, is a little ahead of X.
	Behind
	// Rows is for two spans with one step. It holds if what both cover in one iteration fits in that step.
	Rows
	// Columns is for two spans with one small step, which inner loops move by whole rows. It holds if the iterations fit in a row.
	Columns
)

// Check is a condition for running in step.
type Check struct {
	Kind Kind
	X, Y *Span
	// Step is the loop's, unless the kind is Apart. Row is the step of the inner loops, for Columns.
	Step, Row affine.Form
}

// Pair is two accesses, in the order of the loop.
type Pair struct{ Earlier, Later *Access }

// Result is when the iterations of a loop may run in step.
type Result struct {
	// MaxLanes is how many may, and Limiting the accesses that allow no more.
	MaxLanes int64
	Limiting Pair
	Checks   []Check
	// Ordered has the pairs that may meet even if the checks hold, and so must keep their order.
	Ordered []Pair
	// Reversed has the pairs that meet only where the later one runs some iterations before the earlier. If each has its later one
	// done first, MaxLanesIfReversed may run in step.
	Reversed           []Pair
	MaxLanesIfReversed int64
	// Forwarded has the distances, in bytes, at which a load reads what was stored some iterations before.
	Forwarded []int64
}

// MaxChecks bounds the checks before a loop.
const MaxChecks = 48

// tester works out a result.
type tester struct {
	Result
	loop  *cfg.Loop
	alias *alias.Analysis
	f     *ssa.Func
	spans []*Span
}

// Test compares a loop's accesses, which are in its order. All lanes of one store are taken to write in order, unless the loop has inner ones.
func Test(f *ssa.Func, aa *alias.Analysis, loop *cfg.Loop, accesses []*Access) Result {
	t := tester{Result: Result{MaxLanes: math.MaxInt64, MaxLanesIfReversed: math.MaxInt64}, loop: loop, alias: aa, f: f}
	for i, later := range accesses {
		for _, earlier := range accesses[:i+1] {
			writes := earlier.Op == ssa.OpStore || later.Op == ssa.OpStore
			if writes && (earlier != later || loop.Height > 0) {
				t.compare(Pair{earlier, later})
			}
			if t.MaxLanesIfReversed == 1 {
				return t.Result
			}
		}
	}
	return t.Result
}

func (t *tester) limit(p Pair, lanes int64) {
	t.MaxLanesIfReversed = min(t.MaxLanesIfReversed, lanes)
	t.limitInOrder(p, lanes)
}

func (t *tester) limitInOrder(p Pair, lanes int64) {
	if lanes < t.MaxLanes {
		t.MaxLanes, t.Limiting = lanes, p
	}
}

func (t *tester) compare(p Pair) {
	x, y := p.Earlier, p.Later
	if !t.mayAlias(p) {
		return
	}
	if !t.isKnown(x) || !t.isKnown(y) || !t.areComparable(x, y) {
		t.limit(p, 1)
		return
	}
	gap := y.Form.Minus(x.Form)
	distance, isFixed := gap.Number()
	step, isConstant := x.Stride()
	xRow, xWalksRows := t.rowOf(x)
	yRow, yWalksRows := t.rowOf(y)
	isFlat := xWalksRows && yWalksRows && isZero(xRow) && isZero(yRow)
	size := max(step, -step)
	switch {
	case x == y && isZero(x.Step):
		t.limit(p, 1)
	case !isZero(y.Step.Minus(x.Step)) || isConstant && step == 0 && (!isFixed || !isFlat):
		t.check(p, Check{Kind: Apart})
	case isFixed && isFlat && isConstant && -maxBytes < distance && distance < maxBytes:
		t.atDistance(p, distance, step)
	case t.loop.Height == 0 && isConstant && size == x.Size() && size == y.Size():
		t.check(p, Check{Kind: Behind, Step: x.Step})
	case x.Form.Base != y.Form.Base || t.loop.Height == 0 && isConstant:
		t.check(p, Check{Kind: Apart})
	case isConstant && size == x.Size() && size == y.Size() && xWalksRows && yWalksRows && !isFlat:
		t.byColumns(p, xRow, yRow)
	default:
		t.check(p, Check{Kind: Rows, Step: x.Step})
	}
}

func isZero(f affine.Form) bool {
	n, constant := f.Number()
	return constant && n == 0
}

// mayAlias reports whether two accesses may meet in any iterations.
func (t *tester) mayAlias(p Pair) bool {
	x := t.alias.AcrossIterations(t.alias.Of(p.Earlier.Value)).Anywhere()
	y := t.alias.AcrossIterations(t.alias.Of(p.Later.Value)).Anywhere()
	// Type tags let a load move up past a store, and nothing else.
	switch {
	case !t.alias.MayAlias(x.Untyped(), &y):
		return false
	case p.Earlier.Op == ssa.OpStore || t.loop.Height > 0 || t.alias.MayAlias(&x, &y):
		return true
	}
	t.Ordered = append(t.Ordered, p)
	return false
}

// isKnown reports whether an address is an invariant plus invariant multiples of counters.
func (t *tester) isKnown(a *Access) bool {
	if !a.IsAffine || !t.loop.IsInvariant(a.Form.Base) {
		return false
	}
	for i := range a.Form.Terms {
		counters := 0
		for _, factor := range a.Form.Terms[i].Used() {
			if counters += int(factor.Degree); counters > 1 || factor.Value != nil && !t.loop.IsInvariant(factor.Value) {
				return false
			}
		}
	}
	_, isConstant := a.Stride()
	return isConstant || !a.Conditional // or else its span may be more than all memory
}

func (t *tester) areComparable(x, y *Access) bool {
	pointer := x.Form.Base.Type
	return pointer.AddrSpace == y.Form.Base.Type.AddrSpace && !t.f.Module.Layout.NonIntegral(pointer)
}

// rowOf returns the step of the inner loops that move an address, if they all have the same. It is 0 if none does.
func (t *tester) rowOf(a *Access) (row affine.Form, ok bool) {
	row.Bits = a.Form.Bits
	for _, inner := range a.Form.Loops() {
		if r, _ := a.Form.Along(inner); inner != t.loop {
			if !isZero(row) && !isZero(row.Minus(r.Step)) {
				return row, false
			}
			row = r.Step
		}
	}
	return row, true
}

func (t *tester) byColumns(p Pair, xRow, yRow affine.Form) {
	if isZero(xRow) {
		xRow, yRow = yRow, xRow
	}
	if isZero(yRow) || isZero(xRow.Minus(yRow)) {
		t.check(p, Check{Kind: Columns, Step: p.Earlier.Step, Row: xRow})
	} else {
		t.check(p, Check{Kind: Apart})
	}
}

// fewLanes is the limit below which it is worth changing the order of two accesses.
const fewLanes = 16

// atDistance compares two accesses that keep a distance, in bytes from the earlier to the later.
func (t *tester) atDistance(p Pair, distance, step int64) {
	// The earlier one, k iterations on, meets the later one if low < k * step < high.
	low, high := distance-p.Earlier.Size(), distance+p.Later.Size()
	if step < 0 {
		low, high, step = -high, -low, -step
	}
	if step == 0 {
		if low < 0 && 0 < high {
			t.limit(p, 1)
		}
		return
	}
	first, last := floorDivide(low, step)+1, floorDivide(high-1, step)
	if first > last {
		return
	}
	t.Ordered = append(t.Ordered, p)
	if first > 0 && first < fewLanes && t.loop.Height == 0 {
		t.Reversed = append(t.Reversed, p)
		t.limitInOrder(p, first)
	} else if last > 0 {
		t.limit(p, max(first, 1))
	}
	if t.loop.Height > 0 && first < 0 { // an inner loop may run the earlier one again
		t.limit(p, max(-last, 1))
	}
	if last > 0 && p.Earlier.Op == ssa.OpLoad || first < 0 && p.Later.Op == ssa.OpLoad {
		t.Forwarded = append(t.Forwarded, max(distance, -distance))
	}
}

func floorDivide(n, d int64) int64 { return (n - (n%d+d)%d) / d }

func (t *tester) check(p Pair, c Check) {
	c.X, c.Y = t.spanOf(p.Earlier, c.Kind), t.spanOf(p.Later, c.Kind)
	if c.Kind != Apart {
		t.Ordered = append(t.Ordered, p)
	}
	isSame := func(old Check) bool {
		return old.Kind == c.Kind && (old.X == c.X && old.Y == c.Y || c.Kind != Behind && old.X == c.Y && old.Y == c.X)
	}
	if !slices.ContainsFunc(t.Checks, isSame) {
		t.Checks = append(t.Checks, c)
	}
	if len(t.Checks) > MaxChecks {
		t.limit(p, 1)
	}
}

// maxMerged bounds the bytes between accesses that share a span. Further apart they are likely to be in different arrays.
const maxMerged = 256

// spanOf returns a span that covers an access. It may grow later, except that one for columns is the access alone.
func (t *tester) spanOf(a *Access, kind Kind) *Span {
	own := Span{a.Form, 0, a.Size(), a.Conditional, kind == Columns}
	for _, s := range t.spans {
		offset, isFixed := a.Form.Minus(s.Form).Number()
		if !isFixed || offset < -maxMerged || offset > maxMerged || s.isExact != (kind == Columns) || s.isExact && offset != 0 {
			continue
		}
		s.Low, s.High, s.Conditional = min(s.Low, offset), max(s.High, offset+a.Size()), s.Conditional || a.Conditional
		return s
	}
	t.spans = append(t.spans, &own)
	return &own
}
