// Package frequency guesses how often each block runs, from the shape of the graph and the weights of its branches.
package frequency

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Level is a guess at how often a block runs.
type Level uint8

// The levels, from the least often.
const (
	Unreachable Level = iota
	// Cold blocks handle errors: they only unwind, lead only to unreachable, or have hardly any of a branch's weight.
	Cold
	// Rare blocks lie in no loop, and behind so many branches that few calls of the function get there.
	Rare
	Warm
	// Hot blocks run in a good share of the iterations of a loop.
	Hot
)

// Guess has the level of each block of a function.
type Guess struct {
	byBlock []Level // by block ID
	// shares has, by block ID, the chance that an iteration of its loop, or a call of the function, runs a block.
	shares []float32
}

// The least share of a hot block, and of a warm one.
const hotShare, warmShare = 0.25, 0.03

// Of returns the level of a block.
func (q *Guess) Of(b *ssa.Block) Level { return q.byBlock[b.ID] }

// Estimate makes the guess for a function as it is now.
func (q *Guess) Estimate(f *ssa.Func, dom *cfg.Tree) {
	q.byBlock, q.shares = slab.Zeroed(q.byBlock, f.NumBlocks()), slab.Zeroed(q.shares, f.NumBlocks())
	q.findCold(f, dom)
	for _, b := range dom.Order() {
		loop := dom.Loop(b)
		if b == f.Entry() || loop != nil && loop.Header == b {
			q.shares[b.ID] = 1
		}
		q.passOn(b, dom)
		switch share := q.shares[b.ID]; {
		case q.byBlock[b.ID] == Cold:
		case loop != nil && share >= hotShare:
			q.byBlock[b.ID] = Hot
		case loop == nil && share < warmShare:
			q.byBlock[b.ID] = Rare
		}
	}
}

// findCold marks each block that can be reached as cold or warm.
func (q *Guess) findCold(f *ssa.Func, dom *cfg.Tree) {
	isWarm := func(e ssa.Edge) bool { return q.byBlock[e.Block.ID] == Warm }
	for _, b := range dom.Order() {
		q.byBlock[b.ID] = Cold
		if b == f.Entry() || slices.ContainsFunc(b.Preds, func(in ssa.Edge) bool { return isWarm(in) && !isColdEdge(f, in) }) {
			q.byBlock[b.ID] = Warm
		}
	}
	// A function that never returns, such as a main that calls exit, does its work on the way to unreachable.
	if !slices.ContainsFunc(dom.Order(), func(b *ssa.Block) bool { return b.Term().Op == ssa.OpRet }) {
		return
	}
	for _, b := range slices.Backward(dom.Order()) {
		if b.Term().Op != ssa.OpRet && dom.Loop(b) == nil && !slices.ContainsFunc(b.Succs, isWarm) {
			q.byBlock[b.ID] = Cold
		}
	}
}

// passOn divides a block's share evenly among the ways on that are not cold. A way out of a loop
// takes none of it: where that leads is as likely as the loop's own start.
func (q *Guess) passOn(b *ssa.Block, dom *cfg.Tree) {
	loop, ways := dom.Loop(b), 0
	stays := func(to *ssa.Block) bool { return dom.LoopDepth(to) >= dom.LoopDepth(b) }
	for _, out := range b.Succs {
		if q.byBlock[out.Block.ID] != Cold && stays(out.Block) {
			ways++
		}
	}
	for _, out := range b.Succs {
		switch to := out.Block; {
		case q.byBlock[to.ID] == Cold || dom.LeadsBack(b, to):
		case stays(to):
			q.shares[to.ID] += q.shares[b.ID] / float32(ways)
		case dom.Parent(loop.Header) != nil:
			q.shares[to.ID] = max(q.shares[to.ID], q.shares[dom.Parent(loop.Header).ID])
		}
	}
}

// isColdEdge reports whether an edge, as its target lists it, unwinds or has hardly any of its branch's weight.
func isColdEdge(f *ssa.Func, in ssa.Edge) bool {
	const coldRatio = 50 // of the other edge's weight to its own
	term := in.Block.Term()
	if term.Op == ssa.OpInvoke {
		return in.Index == 1
	}
	if term.Op != ssa.OpCondBr || !term.Has(ssa.MDProf) {
		return false
	}
	weights := f.Weights(term)
	return weights != nil && weights[in.Index]*coldRatio < weights[1-in.Index]
}
