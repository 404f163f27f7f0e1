package unroll

import (
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Partial is the pass that unrolls small counted loops a few times. One worker reuses it from function to function.
//
//	do body while (++i != n)        for (k = (n - i - 1) / 2; k != 0; k--) { body; ++i; body; ++i }
//	                                do body while (++i != n)
//
// The original loop stays for the last iterations, unless the count is a known multiple. The copies run
// only while all tests of a counter are sure to pass, so they also do without its bounds checks.
type Partial struct {
	// Hoist is licm, for what came after a check.
	Hoist edit.Pass

	ed          *edit.Editor
	recurrences *affine.Analysis
	expander    loops.Expander
	copier      region.Copier
	plans       []plan
}

// plan is how one loop is unrolled.
type plan struct {
	loop   *cfg.Loop
	factor int
	// stay is the latch's edge to the header.
	stay int
	// passes is how often the latch's test passes: the backedge-taken count. It is nil if the factor divides the trip count.
	passes *ssa.Value
	// checks are the other exits that are not taken in that many iterations.
	checks []affine.Test
}

// Run unrolls the small loops of the function that an editor has.
func (p *Partial) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 {
		return
	}
	p.ed, p.plans = ed, p.plans[:0]
	p.recurrences = ed.Recurrences()
	p.expander.Reset(ed)
	for _, loop := range all {
		if loop.Height == 0 && loops.IsSimple(loop) && !isForbidden(ed, loop) {
			p.plan(loop)
		}
	}
	for _, plan := range p.plans {
		p.unroll(plan)
	}
	p.copier.Finish()
	// What came after a check is now sure to run.
	if slices.ContainsFunc(p.plans, func(plan plan) bool { return len(plan.checks) > 0 }) {
		p.Hoist.Run(ed)
	}
}

func (p *Partial) plan(loop *cfg.Loop) {
	test, ok := p.recurrences.CountedTest(loop, loop.Latch())
	if !ok || test.First.Bits < narrowestCounter {
		return
	}
	limit, constant := test.Limit.Int()
	risesToSmallLimit := constant && test.Step > 0 && limit < minPasses*uint64(test.Step)
	if risesToSmallLimit && len(test.First.Terms) > 0 {
		return // it is short unless it starts below zero
	}
	checks, searches := p.findChecks(loop)
	factor := p.chooseFactor(loop, len(checks), searches)
	if factor == 0 || !region.CanCopy(loop.Blocks) {
		return
	}
	end := loop.Preheader().Term()
	b := p.expander.Before(end)
	passes := b.BackedgeCount(&test)
	if n, constant := passes.Int(); constant && len(checks) == 0 && (n+1)%uint64(factor) == 0 {
		p.plans = append(p.plans, plan{loop: loop, factor: factor, stay: test.Stay})
		return
	}
	if b.Facts().Holds(end, ssa.PredLT, passes, b.Number(passes.Type, minPasses)) || loops.Hint(p.ed, loop, "unroll.runtime.disable") != nil {
		p.ed.RemoveUnused(passes, "")
		return
	}
	// A count may be poison if the loop is left before that test.
	passes = b.Frozen(passes)
	for i := range checks {
		sure := b.Frozen(b.Resize(ssa.OpZExt, b.SafeIterations(&checks[i]), passes.Type))
		passes = b.Least(sure, passes)
	}
	p.plans = append(p.plans, plan{loop, factor, test.Stay, passes, checks})
}

// findChecks returns the exits of a loop, the latch aside, whose passes can be counted. It also reports whether
// the loop searches: whether it has another exit that is no failure, and so may well end early.
func (p *Partial) findChecks(loop *cfg.Loop) (checks []affine.Test, searches bool) {
	for b, i := range loop.Exits() {
		if b == loop.Latch() {
			continue
		}
		if check, ok := p.recurrences.TestOf(loop, b); ok && loops.IsCheck(&check) && len(checks) < maxChecks {
			checks = append(checks, check)
		} else if !b.Succs[i].Block.Fails() {
			searches = true
		}
	}
	return checks, searches
}

const (
	// maxFactor bounds the copies that a hint may ask for.
	maxFactor = 64
	// minPasses is how often a loop must be able to repeat for a second loop before it to pay.
	minPasses = 8
	// maxChecks bounds the checks that the unrolled loop does without, and maxBlocks its other blocks.
	maxChecks, maxBlocks = 6, 4
	// narrowestCounter is the least bits of a counter that can also count the copies.
	narrowestCounter = 8
	// checkCost is that of a compare and a branch.
	checkCost = 2
)

// The largest loops that are unrolled four times and twice. A larger one is copied if it has a check for each sizePerCheck.
const maxFourfold, maxTwofold, sizePerCheck = 10, 14, 12

// chooseFactor returns the number of copies, which is a power of two, or 0 to leave the loop alone.
func (p *Partial) chooseFactor(loop *cfg.Loop, checks int, searches bool) int {
	size, blocks := p.ed.Target().SizeOf(loop.Blocks)-checkCost*checks, len(loop.Blocks)-checks
	if asked := min(askedFactor(p.ed, loop), maxFactor, maxForced/max(size, 1)); asked > 1 {
		return 1 << (bits.Len(uint(asked)) - 1)
	}
	if p.ed.WantsSmall() && !isForced(p.ed, loop) || searches || blocks > maxBlocks {
		return 0
	}
	for v := range loop.Instructions() {
		if v.Op.IsDivision() || target.BecomesCall(v) || v.Call != nil && v.Call.Intrinsic.IsTransfer() {
			return 0 // the tests are as nothing beside these
		}
	}
	switch {
	case size <= maxFourfold && blocks == 1:
		return 4
	case size <= maxTwofold:
		return 2
	case size <= sizePerCheck*checks:
		return 1
	}
	return 0
}

func (p *Partial) unroll(plan plan) {
	ed, loop := p.ed, plan.loop
	preheader, latch := loop.Preheader(), loop.Index(loop.Latch())
	term := loop.Blocks[latch].Term()
	ed.Remarkf(term, "loop unrolled: %s copies of its body share a test", ed.Number(ed.Module.Types.I32, uint64(plan.factor)))
	hints := ed.Attachment(term, ssa.MDLoop)
	ed.DropAttachments(term, ssa.MDLoop)
	p.copier.Select(ed, loop.Blocks)
	first := loop.Blocks
	if plan.passes != nil {
		first = p.copier.Copy(preheader)
	}
	bodies := repeat(&p.copier, first, plan.factor)
	chain(ed, bodies, latch)
	last := bodies[plan.factor-1]
	if plan.factor > 1 {
		region.Divert(ed, last[latch], last[0], first[0])
	}
	for _, body := range bodies[:plan.factor-1] {
		ed.Jump(body[latch], plan.stay)
	}
	for _, check := range plan.checks {
		ed.Remarkf(check.Block.Term(), "check left out of the iterations in which it is sure to pass")
		for _, body := range bodies {
			ed.Jump(body[loop.Index(check.Block)], check.Stay)
		}
	}
	if plan.passes != nil {
		p.putBefore(plan, preheader, first[0], last[latch])
		ed.SetLoopHints(loop.Blocks[latch].Term(), loops.Rehinted(hints, []string{"unroll."}, loops.NoUnrolling))
	}
	ed.SetLoopHints(last[latch].Term(), loops.Rehinted(hints, []string{"unroll."}, loops.NoUnrolling))
}

// putBefore makes an unrolled copy of a loop run before it, for as long as the loop's test is sure to pass.
func (p *Partial) putBefore(plan plan, preheader, header, latch *ssa.Block) {
	ed, t, like := p.ed, plan.passes.Type, latch.Term()
	factor, rest := ed.Number(t, uint64(plan.factor)), plan.loop.Header
	isLong := ed.Before(preheader.Term()).Compare(ssa.PredGT|ssa.PredEQ, plan.passes, factor)
	enter := ssa.IntoWith(header, region.Inputs(rest, int(preheader.Succs[0].Index)))
	ed.Terminate(preheader, ssa.OpCondBr, []*ssa.Value{isLong}, []ssa.Target{enter, ssa.Existing(preheader, 0)}, preheader.Term())
	leave := ssa.IntoWith(rest, region.Inputs(header, int(latch.Succs[plan.stay].Index)))
	term := ed.Terminate(latch, ssa.OpCondBr, []*ssa.Value{isLong}, []ssa.Target{ssa.Existing(latch, plan.stay), leave}, like)

	// A new counter takes the place of that condition. It counts down from the passes, rounded down to the factor.
	left, back := ed.InsertPhi(header, t, like), int(latch.Succs[0].Index)
	fewer := ed.Before(term).Binary(ssa.OpSub, 0, left, factor)
	ed.SetOperand(left, back, fewer)
	rounded := ed.Before(preheader.Term()).Binary(ssa.OpAnd, 0, plan.passes, ed.Number(t, uint64(-plan.factor)&t.Mask()))
	ed.SetOperand(left, 1-back, rounded)
	ed.SetOperand(term, 0, ed.Before(term).Compare(ssa.PredNE, fewer, ed.Zero(t)))
}
