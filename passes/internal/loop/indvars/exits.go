package indvars

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// This file rewrites what a loop leaves to the code after it, and the test by which it is left.

// replaceExitValues gives the code after a loop the last values of its counters, where those are constants.
// It also does so for a total that nothing in the loop needs, which then goes.
func (p *Pass) replaceExitValues(loop *cfg.Loop) {
	test, ok := p.recurrences.OnlyTest(loop)
	if !ok {
		return
	}
	_, constantStart := test.First.Number()
	constantCount := constantStart && test.Limit.IsConst(ssa.ConstInt)
	var passes *ssa.Value
	_, back := loop.Sides()
	for phi := range loop.Header.Phis() {
		next := phi.Operand(back)
		if !p.recurrences.HasForm(phi.Type) || loop.IsInvariant(next) {
			continue
		}
		isTotal := onlyUserIn(loop, phi) == next && onlyUserIn(loop, next) == phi && !p.ed.WantsSmall()
		for _, v := range [...]*ssa.Value{phi, next} {
			if !isTotal && !constantCount || !loops.IsUsedAfter(loop, v) {
				continue
			}
			form := p.recurrences.Of(loop, v)
			if !form.IsClosed(loop) || !isTotal && !hasOnlyCounters(form) {
				continue
			}
			if passes == nil {
				passes = p.expander.Before(loop.Preheader().Term()).BackedgeCount(&test)
			}
			p.expander.ReplaceAfter(loop, v, form, passes)
		}
	}
}

func hasOnlyCounters(f affine.Form) bool {
	return f.Base == nil && !slices.ContainsFunc(f.Terms, func(t affine.Term) bool { return t.Factors[0].Value != nil })
}

// onlyUserIn returns the one instruction of a loop that uses v, or nil.
func onlyUserIn(loop *cfg.Loop, v *ssa.Value) (only *ssa.Value) {
	for u := range v.Uses() {
		if loop.Contains(u.User().Block) {
			if only != nil {
				return nil
			}
			only = u.User()
		}
	}
	return only
}

// rewriteExitTest makes the test of the latch an inequality, with a limit that the counter is sure to hit.
func (p *Pass) rewriteExitTest(loop *cfg.Loop) {
	test, ok := p.recurrences.CountedTest(loop, loop.Latch())
	if !ok || test.Stride() != 1 || test.Pred == ssa.PredNE || !test.Tested.Type.IsInt() || test.Start == nil {
		return
	}
	entered := test.Pred
	if !test.Stepped {
		entered |= ssa.PredEQ
	}
	end, limit := loop.Preheader().Term(), test.Limit
	b := p.expander.Before(end)
	guarded := b.Facts().Holds(end, entered, test.Start, limit)
	inclusive := test.Pred&ssa.PredEQ != 0
	switch {
	case inclusive && !test.Stepped: // one past the limit may wrap round to the start
		return
	case inclusive && guarded:
		limit = b.Plus(limit, test.Step)
	case guarded:
	case test.Stepped && (inclusive || loop.Parent != nil) && !p.ed.WantsSmall():
		// That takes a select before the loop, but the code generator might keep two counters in it.
		limit = b.After(p.recurrences.Of(loop, test.Tested), b.BackedgeCount(&test))
	default:
		return
	}
	pred := ssa.PredNE
	if test.Stay == 1 {
		pred = ssa.PredEQ
	}
	term := test.Block.Term()
	old := term.Operand(0)
	p.ed.SetOperand(term, 0, p.ed.Before(term).For(old).Compare(pred, test.Tested, limit))
	p.leftovers = append(p.leftovers, old)
}
