package loopvectorize

import (
	"math"
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// This file looks at the branches of a loop: its exits, the loops inside it, and those that become masks.

// findTests makes sure that it can be told, before the loop, for how long each exit is not taken.
func (p *plan) findTests() *refusal {
	dom := p.ed.Dom()
	p.mostTrips = math.MaxInt64
	for b := range p.loop.Exits() {
		test, ok := p.recurrences.TestOf(p.loop, b)
		isCounted := ok && p.recurrences.IsCountable(&test)
		if !ok || dom.Loop(b) != p.loop || !isCounted && (!loops.IsCheck(&test) || b == p.loop.Latch()) {
			return refuse("it cannot be told beforehand when %s leaves it", b.Term())
		}
		p.tests = append(p.tests, test)
		if isCounted && dom.Dominates(b, p.loop.Latch()) {
			trips, exact := p.recurrences.MostTrips(&test)
			p.mostTrips, p.isExact = min(p.mostTrips, trips), exact
		}
	}
	p.isExact = p.isExact && len(p.tests) == 1
	if len(p.tests) == 0 {
		return refuse("it has no exit")
	}
	// A counter may step over the latch's limit on its way to another exit. Then its count does not tell that the loop is over.
	if last := p.latchTest(); last != nil && len(p.tests) > 1 && last.Pred == ssa.PredNE && last.Stride() > 1 {
		p.keepsLast = true
	}
	return nil
}

// latchTest returns the exit that ends the latch, or nil.
func (p *plan) latchTest() *affine.Test {
	if last := &p.tests[len(p.tests)-1]; last.Block == p.loop.Latch() {
		return last
	}
	return nil
}

// keepsFlow reports whether the vector loop has the blocks of the original. Otherwise it is one block, and branches become masks.
func (p *plan) keepsFlow() bool { return p.loop.Height > 0 }

// isTest reports whether a block ends in one of the loop's exits.
func (p *plan) isTest(b *ssa.Block) bool {
	return slices.ContainsFunc(p.tests, func(t affine.Test) bool { return t.Block == b })
}

// maxWays bounds the edges of a switch that becomes masks, its default included.
const maxWays = 8

// checkFlow makes sure that each branch can become a mask, or else goes the same way in all lanes.
func (p *plan) checkFlow() *refusal {
	dom := p.ed.Dom()
	for i, b := range p.loop.Blocks {
		inner := dom.Loop(b)
		p.masked = append(p.masked, !p.keepsFlow() && !dom.Dominates(b, p.loop.Latch()))
		for _, out := range b.Succs {
			if to := p.loop.Index(out.Block); to >= 0 && to <= i && out.Block != inner.Header {
				return refuse("it has a cycle with several entries")
			}
		}
		switch term := b.Term(); {
		case term.Op == ssa.OpSwitch && (len(b.Succs) > maxWays || p.keepsFlow() || !widen.IsElement(term.Operand(0).Type)):
			return refuse("%s has too many ways", term)
		case inner != p.loop && b == inner.Header:
			if refused := p.checkInner(inner); refused != nil {
				return refused
			}
		}
		if p.keepsFlow() && len(b.Succs) > 1 && b != inner.Latch() && !p.isTest(b) && !p.loop.IsInvariant(b.Term().Operand(0)) {
			return refuse("%s may go different ways in its iterations", b.Term())
		}
	}
	return nil
}

func (p *plan) checkInner(inner *cfg.Loop) *refusal {
	if !loops.IsSimple(inner) || !inner.HasOwnLatch() || hintOf(p.ed, inner, "isvectorized") > 0 {
		return refuse("a loop inside it has several ways in or round, or has been vectorized")
	}
	test, ok := p.recurrences.OnlyTest(inner)

	if !ok || test.Block != inner.Latch() || !p.loop.IsInvariant(test.Limit) || !isInvariant(p.loop, test.First) {
		return refuse("the trip count of a loop inside it changes")
	}
	if test.Start != nil && !p.loop.IsInvariant(test.Start) {
		test.Start = nil
	}
	if p.innerTests == nil {
		p.innerTests = map[*cfg.Loop]affine.Test{}
	}
	p.innerTests[inner] = test
	return nil
}

func isInvariant(loop *cfg.Loop, f affine.Form) bool { return f.IsClosed(loop) && f.Loops() == nil }

// isMasked reports whether a block runs in only some lanes.
func (p *plan) isMasked(b *ssa.Block) bool { return p.masked[p.loop.Index(b)] }
