// Package indvars simplifies the counters of loops.
//
//	for (int i = 0; i < n; i++)                 for (long i = 0; i != n; i++)
//	  p[(long)i] = 0, s += 3                      p[i] = 0
//	                                            s += 3 * n
//
// It marks steps that cannot wrap, computes after the loop what only that code needs, and widens a counter to the size
// of an index, so that its extensions leave the loop. Strength reduction is left to the code generator.
package indvars

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// ExitTests turns i < n into i != n, which lets the code generator count down or drop the counter.
	// It hides the counter's range from other passes, so it is for the last run.
	ExitTests bool

	ed          *edit.Editor
	recurrences *affine.Analysis
	expander    loops.Expander
	ranges      ranges.Analysis
	ivs         []affine.Induction
	widener
	// replaced has the values that nothing uses any more, and leftovers those that may be unused once these are gone.
	// All stay until the end of the run, since the facts name them.
	replaced, leftovers []*ssa.Value
}

// Run works on the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 {
		return
	}
	p.ed, p.recurrences, p.replaced, p.leftovers = ed, ed.Recurrences(), p.replaced[:0], p.leftovers[:0]
	p.expander.Reset(ed)
	p.ranges.Reset(ed.Func, nil)
	p.ranges.Thorough = true
	types := ed.Module.Types
	p.index = p.expander.IndexType(types.Pointer(types.I8, 0))
	for _, loop := range all {
		if !loops.IsSimple(loop) || !p.findCounters(loop) {
			continue
		}
		for _, iv := range p.ivs {
			p.proveNoWrap(iv)
		}
		p.replaceLaggards(loop)
		p.replaceExitValues(loop)
	}
	for _, loop := range slices.Backward(all) { // widening an inner loop leaves extensions in the outer
		if !loops.IsSimple(loop) {
			continue
		}
		p.widen(loop, ssa.OpSExt)
		p.widen(loop, ssa.OpZExt)
		if p.ExitTests {
			p.rewriteExitTest(loop)
		}
	}
	p.sweep()
}

func (p *Pass) replace(old, x *ssa.Value) {
	p.ed.Replace(old, x)
	p.replaced = append(p.replaced, old)
}

func (p *Pass) sweep() {
	for _, v := range p.replaced {
		p.ed.Remove(v)
	}
	for _, v := range p.leftovers {
		switch {
		case v.Block == nil || v.IsUsed():
		case v.Op == ssa.OpTrunc:
			p.ed.ReplaceUses(v, v.Operand(0)) // for the debug records
			p.ed.Remove(v)
		default:
			p.ed.RemoveUnused(v, "")
		}
	}
}

// maxPhis bounds the phis of a header that are looked at.
const maxPhis = 16

// findCounters lists a loop's induction variables, and reports whether it has any.
func (p *Pass) findCounters(loop *cfg.Loop) bool {
	p.ivs = p.ivs[:0]
	count := 0
	for phi := range loop.Header.Phis() {
		if count++; count > maxPhis {
			break
		}
		if iv, ok := p.recurrences.InductionOf(loop, phi); ok {
			p.ivs = append(p.ivs, iv)
		}
	}
	return len(p.ivs) > 0
}

// stepsItself reports whether the next value of an induction variable is one operation on its phi.
func stepsItself(iv affine.Induction) bool {
	next := iv.Next
	return next.Op == ssa.OpAdd && next.Operand(1) == iv.Phi || (next.Op == ssa.OpAdd || next.Op == ssa.OpSub || next.Op == ssa.OpGEP) && next.Operand(0) == iv.Phi
}

// proveNoWrap gives a counter's step the flags that its range justifies.
func (p *Pass) proveNoWrap(iv affine.Induction) {
	next := iv.Next
	step, constant := iv.Step.Number()
	if !constant || !stepsItself(iv) || next.Op == ssa.OpGEP {
		return
	}
	// One flag is enough to count by and to widen by, and the other mostly follows from the ranges. A proof takes far longer.
	if next.Flags&(ssa.FlagNSW|ssa.FlagNUW) != 0 {
		p.ed.AddFlags(next, ranges.NeverWraps(next.Op, p.ranges.Range(next.Operand(0)), p.ranges.Range(next.Operand(1)), next.Type))
		return
	}
	if max(step, -step) == 1 && next.Type.Bits >= p.ed.Target().RegisterBits {
		return // it is counted without a flag, and is wide already
	}
	for _, sense := range [...]linear.Extension{linear.Signed, linear.Unsigned} {
		if p.expander.Facts().NeverWraps(next, next.Op, sense, next.Operand(0), next.Operand(1)) {
			p.ed.AddFlags(next, sense.Flag())
		}
	}
}

// replaceLaggards computes from a counter each phi that only holds the counter's last value.
func (p *Pass) replaceLaggards(loop *cfg.Loop) {
	for _, laggard := range p.ivs {
		i := slices.IndexFunc(p.ivs, func(iv affine.Induction) bool { return iv.Phi == laggard.Next && stepsItself(iv) })
		step, constant := laggard.Step.Number()
		if i < 0 || !constant || !laggard.Phi.Type.IsInt() {
			continue
		}
		// The counter may be poison one iteration before the laggard is, unless the loop tests it.
		counter := p.ivs[i]
		test, ok := p.recurrences.CountedTest(loop, loop.Latch())
		if ok && test.Tested == counter.Next && p.expander.Facts().IsDefined(loop.Preheader().Term(), counter.Start) {
			p.ed.Removal(laggard.Phi, "it is one step behind %s", counter.Phi)
			p.replace(laggard.Phi, p.expander.Before(loop.Header.FirstNonPhi()).Plus(counter.Phi, -step))
		}
	}
}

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
				passes = p.expander.Before(loop.Preheader().Term()).Passes(&test)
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
	guarded, inclusive := b.Facts().Holds(end, entered, test.Start, limit), test.Pred&ssa.PredEQ != 0
	switch {
	case inclusive && !test.Stepped: // one past the limit may wrap round to the start
		return
	case inclusive && guarded:
		limit = b.Plus(limit, test.Step)
	case guarded:
	case test.Stepped && (inclusive || loop.Parent != nil) && !p.ed.WantsSmall():
		// That takes a select before the loop, but the code generator might keep two counters in it.
		limit = b.After(p.recurrences.Of(loop, test.Tested), b.Passes(&test))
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
