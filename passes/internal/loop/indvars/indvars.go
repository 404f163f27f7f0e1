// Package indvars simplifies the counters of loops.
//
//	for (int i = 0; i < n; i++)     for (long i = 0; i != n; i++)
//	  if (i >= 0) p[(long)i] = 0      p[i] = 0
//
// It works out the range of each counter from its start and from the loop's tests. With that it decides
// compares, marks steps that cannot wrap, and widens a counter to the size of an index, so that its
// extensions leave the loop. Strength reduction is left to the code generator.
package indvars

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// ExitTests turns i < n into i != n, which lets the code generator count down or drop the counter.
	// It hides the counter's range from other passes, so it is for the last run.
	ExitTests bool

	ed    *edit.Editor
	facts loops.Facts
	ivs   []loops.Induction
	widener
}

// Run works on the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 {
		return
	}
	p.ed = ed
	p.facts.Reset(ed)
	for _, loop := range all { // what is known of an outer counter bounds the inner ones
		if loops.IsSimple(loop) && p.findCounters(loop) {
			p.learn(loop)
			p.simplifyUsers(loop)
			p.replaceExitValues(loop)
		}
	}
	for _, loop := range slices.Backward(all) { // widening an inner loop leaves extensions in the outer
		if !loops.IsSimple(loop) || !p.findCounters(loop) {
			continue
		}
		p.widen(loop, ssa.OpSExt)
		p.widen(loop, ssa.OpZExt)
		if p.ExitTests {
			p.rewriteExitTest(loop)
		}
	}
	flow := ed.Edits.Flow
	for _, loop := range all {
		for i := 0; loop.Height <= loops.MaxHeight && i < len(loop.Blocks); i++ {
			loops.FoldBranch(ed, loop.Blocks[i])
		}
	}
	if ed.Edits.Flow != flow {
		ed.RemoveUnreachable()
	}
}

// findCounters lists a loop's induction variables, and reports whether it has any.
func (p *Pass) findCounters(loop *cfg.Loop) bool {
	const maxCounters = 16
	p.ivs = p.ivs[:0]
	for phi := range loop.Header.Phis() {
		iv, ok := loops.InductionOf(loop, phi)
		if ok && len(p.ivs) < maxCounters {
			p.ivs = append(p.ivs, iv)
		}
	}
	return len(p.ivs) > 0
}

func (p *Pass) learn(loop *cfg.Loop) {
	const maxTests = 8
	tests := 0
	for _, b := range slices.Backward(loop.Blocks) {
		if test, ok := p.facts.RegularTest(loop, b); ok && tests < maxTests {
			p.facts.LearnLimit(loop, &test)
			tests++
		}
	}
	for _, iv := range p.ivs {
		p.proveNoWrap(iv)
		p.facts.LearnStart(loop, iv)
		p.proveNoWrap(iv)
	}
}

// proveNoWrap gives a counter's step the flags that its range justifies.
func (p *Pass) proveNoWrap(iv loops.Induction) {
	t := iv.Phi.Type
	if iv.Step == 0 || !t.IsInt() {
		return
	}
	staysBefore := func(sign ssa.Pred, end uint64) bool {
		last := p.ed.Number(t, (end-uint64(iv.Step))&t.Mask())
		return p.facts.Holds(iv.Next.Block, iv.Direction().Swapped()|ssa.PredEQ|sign, iv.Phi, last)
	}
	signedEnd, unsignedEnd := t.Mask()>>1, t.Mask()
	if iv.Step < 0 {
		signedEnd, unsignedEnd = signedEnd+1, 0
	}
	if !iv.NoWrap(true) && staysBefore(ssa.PredSigned, signedEnd) {
		p.ed.AddFlags(iv.Next, ssa.FlagNSW)
	}
	if !iv.NoWrap(false) && (iv.Next.Op == ssa.OpAdd) == (iv.Step > 0) && staysBefore(0, unsignedEnd) {
		p.ed.AddFlags(iv.Next, ssa.FlagNUW)
	}
}

// isCounter reports whether v is one of the loop's counters, or that plus a constant, or an extension of either.
func (p *Pass) isCounter(v *ssa.Value) bool {
	if v.Op == ssa.OpSExt || v.Op == ssa.OpZExt {
		v = v.Operand(0)
	}
	v, _ = loops.Offset(v)
	return v.Op == ssa.OpPhi && slices.ContainsFunc(p.ivs, func(iv loops.Induction) bool { return iv.Phi == v })
}

// simplifyUsers decides compares of the counters, and makes divisions of them unsigned.
func (p *Pass) simplifyUsers(loop *cfg.Loop) {
	for v := range loop.Instructions() {
		switch v.Op {
		case ssa.OpICmp:
			if p.isCounter(v.Operand(0)) || p.isCounter(v.Operand(1)) {
				p.decide(v)
			}
		case ssa.OpSDiv, ssa.OpSRem:
			if p.isCounter(v.Operand(0)) {
				p.makeUnsigned(v)
			}
		}
	}
}

func (p *Pass) decide(compare *ssa.Value) {
	if holds, known := p.facts.Decide(compare.Block, compare.Pred, compare.Operand(0), compare.Operand(1)); known {
		p.ed.Removal(compare, "the range of the counter decides it")
		p.ed.Replace(compare, p.ed.Bool(holds))
		p.ed.Remove(compare)
	}
}

func (p *Pass) makeUnsigned(v *ssa.Value) {
	x, y := v.Operand(0), v.Operand(1)
	if !p.facts.IsNonNegative(v.Block, x) || !p.facts.IsNonNegative(v.Block, y) {
		return
	}
	op := ssa.OpUDiv
	if v.Op == ssa.OpSRem {
		op = ssa.OpURem
	}
	p.replace(v, p.ed.Before(v).Binary(op, v.Flags, x, y))
}

func (p *Pass) replace(old, x *ssa.Value) {
	p.ed.Replace(old, x)
	p.ed.Remove(old)
}

// replaceExitValues gives the code after a loop with a constant count the last values of its counters.
func (p *Pass) replaceExitValues(loop *cfg.Loop) {
	test, ok := p.facts.OnlyTest(loop)
	if !ok || !test.Start.IsConst(ssa.ConstInt) || !test.Limit.IsConst(ssa.ConstInt) {
		return
	}
	passes := p.facts.Passes(loop, &test)
	for _, iv := range p.ivs {
		if iv.Step != 0 && iv.Start.IsConst(ssa.ConstInt) {
			p.facts.ReplaceAfter(loop, iv, passes)
		}
	}
}

// rewriteExitTest makes the test of the latch an inequality, with a limit that the counter is sure to hit.
func (p *Pass) rewriteExitTest(loop *cfg.Loop) {
	test, ok := loops.TestOf(loop, loop.Latch())
	if !ok || test.Stride() != 1 || test.Pred == ssa.PredNE || !test.Phi.Type.IsInt() || !test.IsCountable(p.ed.Module.Layout) {
		return
	}
	entered := test.Pred
	if test.Tested == test.Phi {
		entered |= ssa.PredEQ
	}
	b, limit := p.facts.Before(loop.Preheader().Term()), test.Limit
	guarded, inclusive := p.facts.Holds(loop.Preheader(), entered, test.Start, limit), test.Pred&ssa.PredEQ != 0
	switch {
	case inclusive && test.Tested == test.Phi: // one past the limit may wrap round to the start
		return
	case inclusive && guarded:
		limit = b.Plus(limit, test.Step)
	case guarded:
	case test.Tested == test.Next && (inclusive || loop.Parent != nil) && !p.ed.WantsSmall():
		// That takes a select before the loop, but the code generator might keep two counters in it.
		limit = b.After(test.Induction, p.facts.Passes(loop, &test), 1)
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
	p.ed.RemoveUnused(old, "")
}
