package loops

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
)

// first computes what a test compares in the first iteration, as an integer.
func (x *Expander) first(t *affine.Test) *ssa.Value {
	switch {
	case t.Start == nil:
		return x.Integer(x.Form(t.First))
	case t.Stepped:
		return x.Plus(x.Integer(t.Start), t.Step)
	}
	return x.Integer(t.Start)
}

// BackedgeCount computes how often a countable test passes before it fails, if it runs in every iteration and no other exit is
// taken. That is the backedge-taken count, one less than the trip count, and so cannot overflow. It is poison if the test's
// operands are, which is no undefined behaviour if the loop is left before the test. For a test that only approaches its
// limit, it is a lower bound.
func (x *Expander) BackedgeCount(t *affine.Test) *ssa.Value {
	limit := x.Integer(t.Limit)
	distance := func(from *ssa.Value) *ssa.Value {
		if t.Step > 0 {
			return x.Binary(ssa.OpSub, limit, from)
		}
		return x.Binary(ssa.OpSub, from, limit)
	}
	steps := func(from *ssa.Value) *ssa.Value { // the whole steps from a value that passes to the last that does
		room := distance(from)
		if t.Pred&ssa.PredEQ == 0 && t.Pred != ssa.PredNE {
			room = x.Plus(room, -1)
		}
		return x.Binary(ssa.OpUDiv, room, x.Number(room.Type, t.Stride()))
	}
	if t.Pred == ssa.PredNE {
		return steps(x.first(t))
	}
	firstStepFits := t.NoWrap&linear.ExtensionOf(t.Pred).Flag() != 0 || t.Stride() == 1 && t.Pred&ssa.PredEQ == 0
	if t.Stepped && firstStepFits && x.Facts().Holds(x.before, t.Pred, t.Start, t.Limit) {
		return steps(x.Integer(t.Start))
	}
	first := x.first(t)
	if t.Stride() == 1 && t.Pred&ssa.PredEQ == 0 && x.Facts().Holds(x.before, t.Pred|ssa.PredEQ, first, limit) {
		return distance(first)
	}
	switch x.Facts().Decide(x.before, t.Pred, first, limit) {
	case facts.TrueUnlessPoison:
		return x.Plus(steps(first), 1)
	case facts.FalseUnlessPoison:
		return x.Number(limit.Type, 0)
	}
	return x.Select(x.Compare(t.Pred, first, limit), x.Plus(steps(first), 1), x.Number(limit.Type, 0))
}

// IsCheck reports whether [Expander.SafeIterations] takes a test. Like a bounds check, it may wrap.
func IsCheck(t *affine.Test) bool {
	return t.Tested.Type.IsInt() && (t.Approaches() || t.Pred == ssa.PredLT) // an index may also fall to zero
}

// SafeIterations computes a number of iterations, from the first on, in which a check is sure to pass.
func (x *Expander) SafeIterations(t *affine.Test) *ssa.Value {
	if t.Approaches() {
		return x.BackedgeCount(t)
	}
	first := x.first(t)
	toZero := x.Binary(ssa.OpUDiv, first, x.Number(first.Type, t.Stride()))
	return x.Select(x.Compare(ssa.PredLT, first, t.Limit), toZero, x.Number(first.Type, 0))
}

// IsUsedAfter reports whether code outside a loop needs a value.
func IsUsedAfter(loop *cfg.Loop, v *ssa.Value) bool {
	for u := range v.Uses() {
		if !loop.Contains(u.User().Block) {
			return true
		}
	}
	return false
}

// ReplaceAfter makes the code after a loop compute the last value of v, whose form is closed, from how often the loop's only test passes.
func (x *Expander) ReplaceAfter(loop *cfg.Loop, v *ssa.Value, form affine.Form, passes *ssa.Value) {
	last := x.Cast(ssa.OpBitCast, x.After(form, passes), v.Type)
	for u := range v.Uses() {
		if !loop.Contains(u.User().Block) {
			x.ed.SetUse(u, last)
		}
	}
	x.ed.NoteChange()
}
