package loops

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Check is a [Test] in a wider sense, as a bounds check is: Tested is the counter plus any invariants, and it may wrap.
type Check Test

// maxAddends bounds the invariants that are added to the counter of a [Check].
const maxAddends = 3

// CheckOf returns the check that ends a block of a simple loop.
func CheckOf(loop *cfg.Loop, b *ssa.Block) (check Check, ok bool) {
	test, ok := exitCompare(loop, b)
	if !ok || !test.Tested.Type.IsInt() {
		return check, false
	}
	phi := test.Tested
	for range maxAddends {
		phi, _ = splitSum(loop, phi)
	}
	test.Induction, ok = InductionOf(loop, phi)
	// A bounds check is also sure to pass for a counter that falls to zero.
	approaches := test.Pred&ssa.PredNE == test.Direction().Swapped() || test.Pred == ssa.PredNE || test.Pred == ssa.PredLT
	return Check(test), ok && test.Step != 0 && approaches
}

// splitSum returns the two sides of a sum of a variable and an invariant. For anything else it returns v and nil.
func splitSum(loop *cfg.Loop, v *ssa.Value) (variable, invariant *ssa.Value) {
	switch {
	case v.Op != ssa.OpAdd || loop.IsInvariant(v):
		return v, nil
	case loop.IsInvariant(v.Operand(1)):
		return v.Operand(0), v.Operand(1)
	case loop.IsInvariant(v.Operand(0)):
		return v.Operand(1), v.Operand(0)
	}
	return v, nil
}

// SurePasses computes, in the preheader, a number of iterations from the first on in which a check is sure to pass.
func (f *Facts) SurePasses(loop *cfg.Loop, check *Check) *ssa.Value {
	b, t := f.Before(loop.Preheader().Term()), Test(*check)
	for t.Tested != t.Phi {
		rest, addend := splitSum(loop, t.Tested)
		t.Tested, t.Start = rest, b.Binary(ssa.OpAdd, addend, t.Start)
	}
	if t.Pred != ssa.PredLT || t.Step > 0 {
		return f.Passes(loop, &t)
	}
	toZero := b.Binary(ssa.OpUDiv, t.Start, b.Number(t.Start.Type, t.Stride()))
	return b.Select(b.Compare(ssa.PredLT, t.Start, t.Limit), toZero, b.Number(toZero.Type, 0))
}
