package unroll

import (
	"math/bits"
	"strings"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/loops"
)

// Partial is the pass that unrolls small counted loops a few times. One worker reuses it from function to function.
//
//	do body while (++i != n)        for (r = (n - i) % 4; r != 0; r--) { body; if (++i == n) goto done }
//	                                do { body; ++i; body; ++i; body; ++i; body } while (++i != n)
//
// A prologue runs the odd iterations, so that only the last copy needs the test.
type Partial struct {
	ed     *edit.Editor
	facts  loops.Facts
	copier loops.Copier
	plans  []plan
}

// plan is how one loop is unrolled.
type plan struct {
	loop   *cfg.Loop
	factor int
	// stay is the latch's edge to the header.
	stay int
	// odd is the trip count modulo the factor.
	odd *ssa.Value
}

// Run unrolls the small loops of the function that an editor has.
func (p *Partial) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 {
		return
	}
	p.ed, p.plans = ed, p.plans[:0]
	p.facts.Reset(ed)
	for _, loop := range all {
		if loop.Height == 0 && loops.IsSimple(loop) && !isForbidden(ed, loop) {
			p.plan(loop)
		}
	}
	for _, plan := range p.plans {
		p.unroll(plan)
	}
	p.copier.Finish()
}

func (p *Partial) plan(loop *cfg.Loop) {
	test, ok := loops.TestOf(loop, loop.Latch())
	if !ok || !test.IsCountable(p.ed.Module.Layout) || test.Phi.Type.IsInt() && test.Phi.Type.Bits < 8 {
		return
	}
	factor := p.chooseFactor(loop)
	if factor < 2 || !loops.CanCopy(loop.Blocks) {
		return
	}
	b := p.facts.Before(loop.Preheader().Term())
	trips := b.Plus(p.facts.Passes(loop, &test), 1)
	// The count may be poison if the loop is left before its test.
	odd := b.Binary(ssa.OpAnd, b.Frozen(trips), b.Number(trips.Type, int64(factor-1)))
	if !odd.IsZero() && loops.Hint(p.ed, loop, "unroll.runtime.disable") != nil {
		return
	}
	p.plans = append(p.plans, plan{loop, factor, test.Stay, odd})
}

// The largest loops that are unrolled four times and twice, and the largest factor that a hint may ask for.
const maxFourfold, maxTwofold, maxFactor = 10, 30, 64

// chooseFactor returns the number of copies, which is a power of two.
func (p *Partial) chooseFactor(loop *cfg.Loop) int {
	size := loops.Size(loop.Blocks)
	if asked := min(askedFactor(p.ed, loop), maxFactor, maxForced/size); asked > 0 {
		return 1 << (bits.Len(uint(asked)) - 1)
	}
	if p.ed.WantsSmall() && !isForced(p.ed, loop) || len(loop.Blocks) > 1 {
		return 1
	}
	for v := range loop.Instructions() {
		if v.Call != nil && (v.Call.Intrinsic == ssa.NotIntrinsic || v.Call.Intrinsic.IsTransfer()) {
			return 1
		}
	}
	switch {
	case size <= maxFourfold:
		return 4
	case size <= maxTwofold:
		return 2
	}
	return 1
}

func (p *Partial) unroll(plan plan) {
	ed, loop := p.ed, plan.loop
	preheader, latch := loop.Preheader(), loop.Index(loop.Latch())
	ed.Remarkf(loop.Latch().Term(), "loop unrolled: %s copies share this test", ed.Number(ed.Module.Types.I32, uint64(plan.factor)))
	hints := unrolledHints(ed.Attachment(loop.Latch().Term(), ssa.MDLoop))
	ed.DropAttachments(loop.Latch().Term(), ssa.MDLoop)
	p.copier.Select(ed, loop.Blocks)
	bodies := repeat(&p.copier, loop.Blocks, plan.factor)
	if !plan.odd.IsZero() {
		p.addPrologue(plan, preheader, p.copier.Copy(preheader), latch)
	}
	chain(ed, bodies, latch)
	last := bodies[plan.factor-1]
	loops.Divert(ed, last[latch], last[0], loop.Header)
	setHints(ed, last[latch], hints)
	for _, body := range bodies[:plan.factor-1] {
		ed.Jump(body[latch], plan.stay)
	}
}

// addPrologue makes a copy of the loop run the odd iterations first.
func (p *Partial) addPrologue(plan plan, preheader *ssa.Block, body []*ssa.Block, latchIndex int) {
	ed, header, first, latch := p.ed, plan.loop.Header, body[0], body[latchIndex]
	zero, like := ed.Zero(plan.odd.Type), preheader.Term()
	isOdd := ed.Before(like).Compare(ssa.PredNE, plan.odd, zero)
	enter := ssa.IntoWith(first, loops.Inputs(header, int(preheader.Succs[0].Index)))
	ed.Terminate(preheader, ssa.OpCondBr, []*ssa.Value{isOdd}, []ssa.Target{enter, ssa.Existing(preheader, 0)}, like)
	if plan.factor == 2 {
		loops.Divert(ed, latch, first, header)
		return
	}
	again := ed.SplitEdge(first, int(latch.Succs[plan.stay].Index))
	back := int(again.Succs[0].Index)
	leave := ssa.IntoWith(header, loops.Inputs(first, back))
	ed.Terminate(again, ssa.OpCondBr, []*ssa.Value{isOdd}, []ssa.Target{ssa.Existing(again, 0), leave}, again.Term())
	left, b := ed.InsertPhi(first, zero.Type, like), ed.Before(again.Term())
	fewer := b.Binary(ssa.OpAdd, 0, left, ed.AllOnes(zero.Type))
	ed.SetOperand(left, back, fewer)
	ed.SetOperand(left, 1-back, plan.odd)
	ed.SetOperand(again.Term(), 0, b.Compare(ssa.PredNE, fewer, zero))
	setHints(ed, again, unrolledHints(nil))
}

func setHints(ed *edit.Editor, latch *ssa.Block, hints *ssa.Metadata) {
	ed.SetAttachments(latch.Term(), latch.Term().Attachments.With(ssa.NewAttachment("llvm.loop", hints)))
}

// unrolledHints returns a loop's hints, with one that forbids unrolling it again in place of the others on unrolling.
func unrolledHints(old *ssa.Node) *ssa.Metadata {
	node := &ssa.Node{Distinct: true}
	ref := ssa.NewMetadata(node)
	node.Operands = append(node.Operands, ssa.NodeOperand{Ref: ref})
	for i := 1; i < old.Len(); i++ {
		if !strings.HasPrefix(old.Node(i).Text(0), "llvm.loop.unroll.") {
			node.Operands = append(node.Operands, old.Operand(i))
		}
	}
	disable := ssa.NewMetadata(&ssa.Node{Operands: []ssa.NodeOperand{{Text: `!"llvm.loop.unroll.disable"`}}})
	node.Operands = append(node.Operands, ssa.NodeOperand{Ref: disable})
	return ref
}
