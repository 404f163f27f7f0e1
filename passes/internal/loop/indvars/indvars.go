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
		p.replaceLaggingPhis(loop)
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
	switch next.Op {
	case ssa.OpAdd:
		return next.Operand(0) == iv.Phi || next.Operand(1) == iv.Phi
	case ssa.OpSub, ssa.OpGEP:
		return next.Operand(0) == iv.Phi
	}
	return false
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

// replaceLaggingPhis computes from a counter each phi that only holds the counter's last value.
func (p *Pass) replaceLaggingPhis(loop *cfg.Loop) {
	for _, lagging := range p.ivs {
		i := slices.IndexFunc(p.ivs, func(iv affine.Induction) bool { return iv.Phi == lagging.Next && stepsItself(iv) })
		step, constant := lagging.Step.Number()
		if i < 0 || !constant || !lagging.Phi.Type.IsInt() {
			continue
		}
		// The counter may be poison one iteration before the lagging phi is, unless the loop tests it.
		counter := p.ivs[i]
		test, ok := p.recurrences.CountedTest(loop, loop.Latch())
		if ok && test.Tested == counter.Next && p.expander.Facts().IsDefined(loop.Preheader().Term(), counter.Start) {
			p.ed.Removal(lagging.Phi, "it is one step behind %s", counter.Phi)
			p.replace(lagging.Phi, p.expander.Before(loop.Header.FirstNonPhi()).Plus(counter.Phi, -step))
		}
	}
}
