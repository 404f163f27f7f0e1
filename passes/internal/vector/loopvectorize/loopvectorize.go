// Package loopvectorize runs several iterations of a loop at once, in the lanes of vectors.
//
//	do a[i] += b[i]                 if (n >= 8 && a and b do not overlap)
//	while (++i != n)                  for (; i != (n & -8); i += 8) a[i:8] += b[i:8]
//	                                the original loop, for what is left
//
// The loop may have others inside it, if those run alike in each of its iterations. Then its lanes share them:
// that is how a strict float sum, or a walk down a column, gets faster. The results are the same, bit for bit.
//
// First each loop gets a [plan], which does not touch the function. Then an [emitter] carries the plans out.
package loopvectorize

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed       *edit.Editor
	unit     target.Vectors
	expander loops.Expander
	copier   region.Copier
}

// refusal is why a loop stays as it is: a format, and the values that it speaks of.
type refusal struct {
	why   string
	about []*ssa.Value
}

func refuse(why string, about ...*ssa.Value) *refusal { return &refusal{why, about} }

// Run vectorizes the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	if ed.Entry().Next() == nil || len(ed.Dom().Loops()) == 0 {
		return
	}
	p.ed, p.unit = ed, ed.Target().VectorsOf(ed.Func)
	if p.unit.Bits == 0 || ed.Attrs.Has(ssa.AttrStrictFP|ssa.AttrMinSize) {
		for _, loop := range ed.Dom().Loops() {
			p.explain(loop, refuse("the function may use no vectors, or its target is not stated"))
		}
		return
	}
	plans := p.choosePlans(loops.Canonical(ed))
	p.expander.Reset(ed)
	// What goes before one loop may use the values of another, so all of that comes first.
	plans = p.prepare(plans)
	serveGuards(plans)
	for _, plan := range plans {
		plan.explain()
		plan.carryOut(&p.expander, &p.copier)
	}
	if p.copier.Finish() {
		ed.NoteChange()
	}
}

// A loop is vectorized instead of those inside it if that saves this many percent more.
const outerMargin = 15

// choosePlans returns plans for loops of which none lies in another.
func (p *Pass) choosePlans(all []*cfg.Loop) (plans []*plan) {
	for _, loop := range slices.Backward(all) {
		if loop.Height > maxHeight {
			continue
		}
		// Those inside it were the last to be planned.
		inner := len(plans)
		for inner > 0 && loop.Contains(plans[inner-1].loop.Header) {
			inner--
		}
		plan, refused := p.plan(loop, plans[inner:])
		p.explain(loop, refused)
		if refused == nil {
			plans = append(plans[:inner], plan)
		}
	}
	return plans
}

// prepare returns the plans whose guards may hold, and for each other the plans that it displaced.
func (p *Pass) prepare(plans []*plan) (prepared []*plan) {
	for _, plan := range plans {
		if refused := plan.prepare(&p.expander); refused != nil {
			p.explain(plan.loop, refused)
			prepared = append(prepared, p.prepare(plan.displaced)...)
		} else {
			prepared = append(prepared, plan)
		}
	}
	return prepared
}

func (p *Pass) explain(loop *cfg.Loop, refused *refusal) {
	if refused != nil && p.ed.Explain {
		p.ed.Remarkf(loop.Blocks[len(loop.Blocks)-1].Term(), "loop not vectorized: "+refused.why, refused.about...)
	}
}

// hintOf returns the number that a hint has, or -1 if the loop lacks it.
func hintOf(ed *edit.Editor, loop *cfg.Loop, name string) int64 {
	hint := loops.Hint(ed, loop, name)
	if hint == nil {
		return -1
	}
	n, _ := hint.Int(1)
	return max(n, -n) // true is -1
}

// checkHints refuses a loop whose hints forbid vectors.
func checkHints(ed *edit.Editor, loop *cfg.Loop) *refusal {
	switch enable := hintOf(ed, loop, "vectorize.enable"); {
	case hintOf(ed, loop, "isvectorized") > 0:
		return refuse("it has been vectorized before")
	case enable == 0, hintOf(ed, loop, "vectorize.width") == 1, enable < 0 && loops.Hint(ed, loop, "disable_nonforced") != nil:
		return refuse("a hint forbids it")
	}
	return nil
}

// markDone gives a loop's branch hints that leave it as it is from now on.
func markDone(ed *edit.Editor, term *ssa.Value, old *ssa.Node) {
	done := []string{`!"llvm.loop.isvectorized"`, "i32 1"}
	ed.SetLoopHints(term, loops.Rehinted(old, []string{"vectorize.", "interleave.", "unroll.", "parallel_accesses"}, done, loops.NoUnrolling))
}
