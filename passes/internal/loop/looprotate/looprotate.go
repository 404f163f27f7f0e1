// Package looprotate moves a loop's exit test from its top to its bottom, and guards the loop with a copy of it.
//
//	while (i < n) {                 if (i < n) do {
//	  body; i++                       body; i++
//	}                               } while (i < n)
//
// Each iteration then has one branch less. And the body is sure to run once the preheader has, so that
// licm may hoist loads from it.
package looprotate

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	copier region.Copier
	chosen []*cfg.Loop
}

// maxHeader bounds the size of a header that is copied, and maxSmallHeader does so where code should be small.
const maxHeader, maxSmallHeader = 16, 2

// Run rotates the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 {
		return
	}
	recurrences := ed.Recurrences()
	p.chosen = p.chosen[:0]
	for _, loop := range all {
		if loops.IsSimple(loop) && pays(recurrences, loop) && fits(ed, loop.Blocks[:1]) {
			p.chosen = append(p.chosen, loop)
		}
	}
	for _, loop := range p.chosen {
		joinTests(ed, recurrences, loop)
	}
	// An inner header may be the latch of an outer loop, and its copy then a second one. So the outer goes first.
	for _, loop := range p.chosen {
		p.rotate(ed, loop)
	}
	p.copier.Finish()
}

func fits(ed *edit.Editor, header []*ssa.Block) bool {
	limit := maxHeader
	if ed.WantsSmall() {
		limit = maxSmallHeader
	}
	return ed.Target().SizeOf(header) <= limit && region.CanCopy(header)
}

// pays reports whether the header has a better exit test than the latch. That is never so after a rotation.
func pays(recurrences *affine.Analysis, loop *cfg.Loop) bool {
	header, latch := loop.Header, loop.Latch()
	if latch.First().Op == ssa.OpBr && len(latch.Preds) == 1 { // a block on the back edge
		latch = latch.Preds[0].Block
	}
	return header != latch && header.Term().Op == ssa.OpCondBr && rankExit(recurrences, loop, header) > rankExit(recurrences, loop, latch)
}

// rankExit says how well the branch of a block serves as the test at the bottom of a loop.
func rankExit(recurrences *affine.Analysis, loop *cfg.Loop, b *ssa.Block) int {
	const noExit, failure, ordinary, counted = 0, 1, 2, 3
	i := slices.IndexFunc(b.Succs, func(e ssa.Edge) bool { return !loop.Contains(e.Block) })
	if i < 0 || !b.Term().Op.IsBranch() {
		return noExit
	}
	if b.Succs[i].Block.Fails() {
		return failure
	}
	if _, ok := recurrences.TestOf(loop, b); ok {
		return counted
	}
	return ordinary
}

// joinTests lets the header make both tests of i < a && i < b, so that they are rotated together and licm can make them one.
func joinTests(ed *edit.Editor, recurrences *affine.Analysis, loop *cfg.Loop) {
	first, ok := recurrences.TestOf(loop, loop.Header)
	if !ok || first.Stay != 0 || !first.Tested.Type.IsInt() || first.Pred == ssa.PredNE {
		return
	}
	next := loop.Header.Succs[0].Block
	second, ok := recurrences.TestOf(loop, next)
	if !ok || second.Stay != 0 || second.Tested != first.Tested || second.Pred != first.Pred || len(next.Preds) != 1 {
		return
	}
	term, cond := loop.Header.Term(), next.Term().Operand(0)
	if next.First() != cond || cond.Next() != next.Term() || cond.CanTrap() || !phis.LeadAlike(loop.Header.Succs[1], next.Succs[1]) {
		return
	}
	ed.Move(cond, term)
	ed.SetOperand(term, 0, ed.Before(term).Select(term.Operand(0), cond, ed.Bool(false)))
	ed.Jump(next, 0)
}

func (p *Pass) rotate(ed *edit.Editor, loop *cfg.Loop) {
	header, preheader, latch := loop.Header, loop.Preheader(), loop.Latch()
	ed.Remarkf(header.Term(), "loop rotated: this test now also guards it")
	p.copier.Select(ed, loop.Blocks[:1])
	guard := p.copier.Copy(preheader)[0]
	region.Divert(ed, preheader, header, guard)
	ed.MoveLoopHints(latch.Term(), header.Term())
	ed.MoveBlock(header, latch)
}
