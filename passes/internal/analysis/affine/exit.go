package affine

import (
	"math"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// Test is a branch that leaves a loop unless a recurrence with a constant step compares so with an invariant.
type Test struct {
	// Block ends in the branch, and its edge Stay remains in the loop.
	Block *ssa.Block
	Stay  int
	// The loop goes on while "Tested Pred Limit" holds.
	Tested, Limit *ssa.Value
	Pred          ssa.Pred
	// First is what is tested in the first iteration, and Step what each adds.
	First Form
	Step  int64
	// NoWrap says in which senses Tested is poison once it has passed the end of the numbers.
	NoWrap ssa.Flags
	// Start is that of the phi that is tested, or whose next value is if Stepped is set. It is nil unless one operation steps the phi.
	Start   *ssa.Value
	Stepped bool
}

// maxStep keeps the arithmetic on steps from overflowing.
const maxStep = 1 << 30

// TestOf returns the test that ends a block of a loop whose header has two edges in.
func (a *Analysis) TestOf(loop *cfg.Loop, b *ssa.Block) (t Test, ok bool) {
	term := b.Term()
	if term.Op != ssa.OpCondBr || term.Operand(0).Op != ssa.OpICmp || loop.Contains(b.Succs[0].Block) == loop.Contains(b.Succs[1].Block) {
		return t, false
	}
	cond := term.Operand(0)
	t = Test{Block: b, Tested: cond.Operand(0), Limit: cond.Operand(1), Pred: cond.Pred}
	if loop.IsInvariant(t.Tested) {
		t.Tested, t.Limit, t.Pred = t.Limit, t.Tested, t.Pred.Swapped()
	}
	if !loop.Contains(b.Succs[0].Block) {
		t.Stay, t.Pred = 1, t.Pred.Inverse(ssa.OpICmp)
	}
	if !loop.IsInvariant(t.Limit) || t.Tested.Op == ssa.OpLoad || t.Tested.Type.IsBool() || !a.HasForm(t.Tested.Type) {
		return t, false
	}
	r, ok := a.Of(loop, t.Tested).Recurrence(loop)
	step, constant := r.Step.Number()
	if !ok || !constant || step == 0 || step < -maxStep || step > maxStep {
		return t, false
	}
	t.First, t.Step = r.Start, step
	for _, sense := range [...]linear.Extension{linear.Signed, linear.Unsigned} {
		a.budget = maxOpened
		if whole, ok := a.wholeStep(loop, t.Tested, sense, nil); ok && whole == step {
			t.NoWrap |= sense.Flag()
		}
	}
	a.findStart(loop, &t)
	return t, true
}

func (a *Analysis) findStart(loop *cfg.Loop, t *Test) {
	entry, back := loop.Sides()
	phi, stepped := t.Tested, t.Tested.Op != ssa.OpPhi
	if stepped {
		phi = withoutAddend(phi)
	}
	if phi.Op != ssa.OpPhi || phi.Block != loop.Header {
		return
	}
	// A phi that lags behind another may start as poison and then recover, so its start says nothing of later iterations.
	if next := phi.Operand(back); withoutAddend(next) == phi && (!stepped || next == t.Tested) {
		t.Start, t.Stepped = phi.Operand(entry), stepped
	}
}

// withoutAddend returns what v adds a constant to, or else v.
func withoutAddend(v *ssa.Value) *ssa.Value {
	if v.Type.Kind == ssa.PointerType {
		return linear.Strip(linear.AsWritten{}, v).Base
	}
	base, _, _ := linear.Addend(linear.AsWritten{}, v)
	return base
}

// wholeStep returns by how much a value, read in a sense, grows in each iteration, if flags say that nothing on the way to it wraps.
// Given a phi, it returns instead by how much the value exceeds that.
func (a *Analysis) wholeStep(loop *cfg.Loop, v *ssa.Value, sense linear.Extension, from *ssa.Value) (step int64, ok bool) {
	terms := make([]linear.Term, 0, 4)
	a.budget--
	switch {
	case a.budget < 0:
		return 0, false
	case loop.IsInvariant(v):
		n, constant := linear.Term{Value: v, Extend: sense}.Constant()
		if from == nil {
			return 0, true
		}
		return n, constant && -maxStep <= n && n <= maxStep && (n >= 0 || sense == linear.Signed)
	case v == from:
		return 0, true
	case v.Op == ssa.OpPhi:
		if _, back := loop.Sides(); from == nil && v.Block == loop.Header && withoutAddend(v.Operand(back)) == v {
			return a.wholeStep(loop, v.Operand(back), sense, v)
		}
		return 0, false
	case v.Op == ssa.OpGEP:
		var offset linear.Offset
		if sense != linear.Unsigned || v.Flags&ssa.FlagNUSW == 0 || !offset.Read(v, v.Operand, linear.Whole) || !offset.IsPlain() {
			return 0, false
		}
		terms = append(terms, linear.Term{Value: v.Operand(0), Scale: 1, Extend: sense})
		for _, index := range offset.Indices() {
			terms = append(terms, index.Term)
		}
		if from != nil {
			step = offset.Bytes[0]
		}
	default:
		sum, ok := linear.Open(linear.AsWritten{}, v, sense, linear.Whole)
		if !ok || !sum.Holds() {
			return 0, false
		}
		if terms = append(terms, sum.X); sum.Y.Value != nil {
			terms = append(terms, sum.Y)
		}
	}
	for _, t := range terms {
		part, ok := a.wholeStep(loop, t.Value, t.Extend, from)
		step += part * t.Scale
		if !ok || max(t.Scale, step, -step) > maxStep || t.Scale < -maxStep {
			return 0, false
		}
	}
	return step, true
}

// Stride is the size of the step.
func (t *Test) Stride() int64 { return max(t.Step, -t.Step) }

// Approaches reports whether the test passes until the value gets to the limit, as opposed to while it moves away.
func (t *Test) Approaches() bool {
	shortOfLimit := ssa.PredGT
	if t.Step > 0 {
		shortOfLimit = ssa.PredLT
	}
	return t.Pred == ssa.PredNE || t.Pred&ssa.PredNE == shortOfLimit
}

// IsCountable reports whether the value is sure to get to the limit, so that it can be told how often the test passes.
func (a *Analysis) IsCountable(t *Test) bool {
	if pointer := t.Tested.Type; pointer.Kind == ssa.PointerType {
		const narrowest = 32
		if t.Pred&ssa.PredSigned != 0 || a.f.Module.Layout.NonIntegral(pointer) || t.First.Bits < narrowest {
			return false
		}
	}
	unit, sense := t.Stride() == 1, linear.ExtensionOf(t.Pred)
	switch {
	case !t.Approaches():
		return false
	case t.Pred == ssa.PredNE:
		return unit || t.NoWrap != 0
	}
	return unit && t.Pred&ssa.PredEQ == 0 || t.NoWrap&sense.Flag() != 0
}

// MostTrips bounds how often a countable test runs until its value has got to the limit, and says whether that is the very number.
// The bound is math.MaxInt64 if none is known.
func (a *Analysis) MostTrips(t *Test) (most int64, exact bool) {
	const largest = 1 << 40 // keeps the differences below from overflowing
	first, known := t.First.Number()
	if !known || !t.Limit.Type.IsInt() {
		return math.MaxInt64, false
	}
	var analysis ranges.Analysis
	analysis.Reset(a.f, nil)
	limit := analysis.Range(t.Limit)
	nearest, furthest := limit.SMin-first, limit.SMax-first
	if t.Step < 0 {
		nearest, furthest = -furthest, -nearest
	}
	isSmall := max(first, limit.SMax) < largest && min(first, limit.SMin) > -largest
	readsAsSigned := t.Pred&ssa.PredSigned != 0 || min(first, limit.SMin) >= 0 || t.Pred == ssa.PredNE
	if !isSmall || !readsAsSigned || t.Pred == ssa.PredNE && nearest < 0 {
		return math.MaxInt64, false
	}
	if t.Pred&ssa.PredEQ != 0 {
		furthest++
	}
	passes := (max(furthest, 0) + t.Stride() - 1) / t.Stride()
	return passes + 1, limit.SMin == limit.SMax
}

// CountedTest returns the countable test that ends a block, if that runs once in every iteration that is completed.
func (a *Analysis) CountedTest(loop *cfg.Loop, b *ssa.Block) (t Test, ok bool) {
	if a.dom.Loop(b) != loop || !a.dom.Dominates(b, loop.Latch()) {
		return t, false
	}
	t, ok = a.TestOf(loop, b)
	return t, ok && a.IsCountable(&t)
}

// OnlyTest returns the counted test that is the only exit of a loop.
func (a *Analysis) OnlyTest(loop *cfg.Loop) (t Test, ok bool) {
	var only *ssa.Block
	for b := range loop.Exits() {
		if only != nil {
			return t, false
		}
		only = b
	}
	if only == nil {
		return t, false
	}
	return a.CountedTest(loop, only)
}
