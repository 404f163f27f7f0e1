package loopvectorize

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// This file makes the blocks around the vector loops.
//
//	preheader -> checks -> first stage -> second stage -> original loop -> exit
//
// Any of them may skip to a later one.

// station is a block where a loop starts. Its phis have how many iterations are done, and then what each phi of the header starts as.
type station struct {
	block *ssa.Block
	state []*ssa.Value
}

func (p *plan) newBlock(after *ssa.Block, name string) *ssa.Block {
	b := p.ed.NewBlock(after, name)
	p.ed.Terminate(b, ssa.OpUnreachable, nil, nil, p.loop.Latch().Term())
	return b
}

func (p *plan) newStation(b *ssa.Block, like []*ssa.Value) station {
	s := station{b, make([]*ssa.Value, len(like))}
	for i, v := range slices.Backward(like) {
		s.state[i] = p.ed.InsertPhi(b, v.Type, b.Term())
	}
	return s
}

// with returns a new edge to the station, for some state.
func (s station) with(state []*ssa.Value) ssa.Target {
	return ssa.IntoWith(s.block, func(phi *ssa.Value) *ssa.Value { return state[slices.Index(s.state, phi)] })
}

// branch ends a block. If cond is nil, it goes to the only target.
func (p *plan) branch(b *ssa.Block, cond *ssa.Value, targets ...ssa.Target) *ssa.Value {
	if cond == nil {
		return p.ed.Terminate(b, ssa.OpBr, nil, targets, b.Term())
	}
	return p.ed.Terminate(b, ssa.OpCondBr, []*ssa.Value{cond}, targets, b.Term())
}

// carryOut puts the vector loops before the original.
func (p *plan) carryOut(x *loops.Expander, copier *region.Copier) {
	ed, latch := p.ed, p.loop.Latch()
	hints := ed.Attachment(latch.Term(), ssa.MDLoop)
	copier.Select(ed, p.loop.Blocks)
	start := []*ssa.Value{ed.Zero(p.sure.Type)}
	for phi := range p.loop.Header.Phis() {
		start = append(start, phi.Operand(p.entry))
	}

	preheader := p.checksFrom.Block
	checks := ed.SplitBlock(p.checksFrom, "checks")
	rest := p.newStation(ed.SplitBlock(checks.Term(), "scalar"), start)
	for i, phi := range slices.Collect(p.loop.Header.Phis()) {
		ed.SetOperand(phi, p.entry, rest.state[i+1])
	}
	x.Before(preheader.Term())
	// Only constants fold here. Simplifying anything else might reach back to a value that another vector loop does not compute.
	with := func(op ssa.Op, v *ssa.Value, n int) *ssa.Value {
		x.Before(preheader.Term())
		if v.Const != nil {
			return x.Binary(op, v, x.Number(v.Type, int64(n)))
		}
		return x.Builder.Binary(op, 0, v, x.Number(v.Type, int64(n)))
	}
	count := p.sure
	if p.keepsLast {
		count = x.Select(x.Compare(ssa.PredEQ, count, start[0]), count, with(ssa.OpAdd, count, -1))
	}
	isLong := x.Compare(ssa.PredGT|ssa.PredEQ, count, x.Number(count.Type, max(int64(slices.Min(p.stages)), p.minTrips)))
	p.branch(preheader, isLong, ssa.Existing(preheader, 0), rest.with(start))

	var stations []station
	for after := checks; len(stations) < len(p.stages); after = after.Next() {
		stations = append(stations, p.newStation(p.newBlock(after, "vector"), start))
	}
	p.branch(checks, p.isSafe, stations[0].with(start), rest.with(start))
	stations = append(stations, rest)
	for i, lanes := range p.stages {
		e := newEmitter(p, lanes, stations[i], with(ssa.OpAnd, count, -lanes))
		markDone(ed, e.run(stations[i+1], copier), hints)
	}
	markDone(ed, latch.Term(), hints)
}

// run makes one vector loop, and returns the branch that closes it.
func (e *emitter) run(next station, copier *region.Copier) *ssa.Value {
	e.makeBlocks()
	done := e.carry(e.from.state[0], func() *ssa.Value {
		return e.in(e.latch).Binary(ssa.OpAdd, ssa.FlagNUW, e.iteration, e.ed.Number(e.end.Type, uint64(e.lanes)))
	})
	e.iteration = done
	for _, a := range e.accesses {
		e.access(a)
	}
	state := []*ssa.Value{e.end}
	for phi := range e.loop.Header.Phis() {
		state = append(state, e.stateAfter(e.nodeOf[phi]))
	}
	e.leave(next, state, copier)
	for len(e.pending) > 0 {
		fill := e.pending[0]
		e.pending = e.pending[1:]
		fill()
	}
	term := e.latch.Term()
	e.ed.SetOperand(term, 0, e.in(e.latch).Compare(ssa.PredNE, done.Operand(e.backEdge()), e.end))

	// The first stage has an iteration to do unless a narrower one follows.
	if len(e.stages) > 1 {
		hasWork := e.in(e.from.block).Compare(ssa.PredNE, e.from.state[0], e.end)
		e.branch(e.from.block, hasWork, ssa.Existing(e.from.block, 0), next.with(e.from.state))
	}
	return term
}

func (e *emitter) backEdge() int { return int(e.latch.Succs[0].Index) }

// makeBlocks makes those of the vector loop, with their branches.
func (e *emitter) makeBlocks() {
	e.preheader = e.newBlock(e.from.block, "start")
	last := e.preheader
	for _, b := range e.loop.Blocks {
		if b == e.loop.Header || e.keepsFlow() {
			last = e.newBlock(last, "body")
		}
		e.blocks[b] = last
	}
	e.header, e.latch, e.after = e.blocks[e.loop.Header], e.blocks[e.loop.Latch()], e.newBlock(last, "end")
	e.branch(e.from.block, nil, ssa.Into(e.preheader))
	e.branch(e.preheader, nil, ssa.Into(e.header))
	e.branch(e.latch, e.ed.Bool(true), ssa.Into(e.header), ssa.Into(e.after))
	for _, b := range e.loop.Blocks {
		if e.keepsFlow() && b != e.loop.Latch() {
			e.copyBranch(b)
		}
	}
}

func (e *emitter) copyBranch(b *ssa.Block) {
	var targets []ssa.Target
	for _, out := range b.Succs {
		if e.loop.Contains(out.Block) {
			targets = append(targets, ssa.Into(e.blocks[out.Block]))
		}
	}
	if len(targets) == 1 {
		e.branch(e.blocks[b], nil, targets...)
		return
	}
	term := e.branch(e.blocks[b], e.ed.Bool(true), targets...)
	e.pending = append(e.pending, func() { e.ed.SetOperand(term, 0, e.lane(b.Term().Operand(0), 0)) })
	if b.Term().LoopHints() != nil || e.loop.Index(b.Succs[0].Block) <= e.loop.Index(b) || e.loop.Index(b.Succs[1].Block) <= e.loop.Index(b) {
		markDone(e.ed, term, e.ed.Attachment(b.Term(), ssa.MDLoop))
	}
}

// stateAfter returns what a phi of the header has in the iteration that follows the vector loop.
func (e *emitter) stateAfter(phi *node) *ssa.Value {
	switch next := phi.Operand(e.back); phi.role {
	case induction:
		return e.stepped(e.in(e.after), phi, e.lane(phi.Value, 0), e.lanes)
	case reducing:
		return e.total(phi.reduction)
	default:
		return e.in(e.after).Cast(ssa.OpBitCast, e.lastLane(next), phi.Type)
	}
}

// leave goes on to the next station, or to the loop's exit if no iteration is left.
func (e *emitter) leave(next station, state []*ssa.Value, copier *region.Copier) {
	if e.keepsLast {
		e.branch(e.after, nil, next.with(state))
		return
	}
	copier.Recompute(func(v *ssa.Value) *ssa.Value {
		n := e.nodeOf[v]
		switch {
		case !n.isResult:
			return nil
		case n.reduction != nil:
			return e.definedHere(e.total(n.reduction))
		}
		return e.definedHere(e.lastLane(v))
	})
	exit, toExit := e.loop.Latch().Succs[1-e.latchTest().Stay], e.newBlock(e.after, "exit")
	e.branch(toExit, nil, ssa.IntoWith(exit.Block, region.Inputs(exit.Block, int(exit.Index))))
	isOver := e.in(e.after).Compare(ssa.PredEQ, e.end, e.trips)
	e.branch(e.after, isOver, ssa.Into(toExit), next.with(state))
}

// definedHere returns a copy of a value that the block after the vector loop defines, as the copier needs it. That folds it later.
func (e *emitter) definedHere(v *ssa.Value) *ssa.Value {
	return e.in(e.after).Select(e.ed.Bool(true), v, v)
}
