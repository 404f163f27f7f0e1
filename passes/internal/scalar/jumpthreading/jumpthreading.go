// Package jumpthreading copies a small block for the edges on which its branch is decided.
//
//	l: br label %test                        l: br label %yes
//	test: %c = phi i1 [true, %l], [%d, %r]   test:
//	br i1 %c, label %yes, label %no          br i1 %d, label %yes, label %no
//
// From each branch it looks backwards, along paths of a few small blocks, for an edge that decides the condition: by
// what it brings the phis, and by the branches and assumptions that dominate it. A round plans all such paths, then
// copies their blocks, and repairs SSA once. No path crosses the header of a loop, so no loop gets a second entry.
package jumpthreading

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
	"github.com/llopt/llopt/passes/internal/rewrite/dce"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed     *edit.Editor
	dom    *cfg.Tree
	path   path
	blocks []blockState // by block ID
	// planned lists the blocks that have copies.
	planned []*ssa.Block
	// budget is how many more instructions and edges may be looked at or copied.
	budget int
	copier region.Copier
	dce    dce.Pass
}

type blockState struct {
	measured bool
	size     int32 // of a copy, without its terminator
	copies   []*blockCopy
	// claimed marks those of the block's Preds that already lead to a copy.
	claimed []bool
}

// blockCopy is a planned copy of a block.
type blockCopy struct {
	// way is the edge out that the path takes. It leads to next, or if that is nil the copy's branch is decided.
	way  int
	next *blockCopy
	// entries are the edges that will lead to the copy, as the block's Preds list them.
	entries []ssa.Edge
	made    *ssa.Block
}

const (
	// maxRounds bounds how often threaded paths bring others to light.
	maxRounds = 4
	// maxCopied bounds the instructions that are copied for one path.
	maxCopied = 6
	// The budget of a function is a base, and so much for each of its values.
	baseBudget, budgetPerValue = 200, 4
	// copiesPerStep is how many planned copies of a block are searched for one step of the budget.
	copiesPerStep = 16
	// tooLarge is the size of a block that may not be copied.
	tooLarge = 1000
)

// Run threads the jumps of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	if ed.Entry().Next() == nil {
		return
	}
	p.ed, p.budget = ed, baseBudget+budgetPerValue*ed.NumValues()
	for round := 0; round < maxRounds && p.plan(); round++ {
		p.copyBlocks()
		p.copier.Finish()
		p.dce.Run(ed)
	}
}

// plan finds the paths of a round, and reports whether there are any.
func (p *Pass) plan() bool {
	p.ed.RemoveUnreachable()
	p.dom, p.blocks, p.planned = p.ed.Dom(), slab.Zeroed(p.blocks, p.ed.NumBlocks()), p.planned[:0]
	p.path.reset(p.ed)
	room := maxCopied
	if p.ed.WantsSmall() {
		room = 0
	}
	for _, b := range p.dom.Order() {
		if op := b.Term().Op; op == ssa.OpCondBr || op == ssa.OpSwitch {
			p.search(b, 0, room)
		}
	}
	return len(p.planned) > 0
}

// search puts a block, which is left by an edge, at the front of the path, and tries each edge into it.
func (p *Pass) search(b *ssa.Block, way, room int) {
	room -= p.size(b)
	if len(p.path.steps) > 0 && len(b.Succs) > 1 {
		room -= len(b.Succs) // the copy keeps its branch
	}
	if room < 0 {
		return
	}
	p.path.steps = append(p.path.steps, step{block: b, way: way})
	for i := 0; i < len(b.Preds) && p.budget > 0; i++ {
		from := b.Preds[i].Block
		if claimed := p.blocks[b.ID].claimed; claimed != nil && claimed[i] || !cleancfg.CanRedirect(from) {
			continue
		}
		p.budget--
		p.path.steps[len(p.path.steps)-1].in = i
		taken, decided := p.path.decide()
		switch {
		case decided && len(b.Preds) > 1:
			p.accept(taken)
		case !decided && len(p.path.steps) < maxSteps && p.path.mayLearnBefore(from):
			p.search(from, int(b.Preds[i].Index), room)
		}
	}
	p.path.steps = p.path.steps[:len(p.path.steps)-1]
}

// size estimates the machine instructions of a block's copy, without its branch.
func (p *Pass) size(b *ssa.Block) int {
	s := &p.blocks[b.ID]
	if !s.measured {
		s.measured, s.size = true, int32(p.measure(b))
	}
	return int(s.size)
}

func (p *Pass) measure(b *ssa.Block) (size int) {
	const longest = 24 // instructions, even if they cost nothing
	count := 0
	for v := b.FirstNonPhi(); v != b.Term(); v = v.Next() {
		count++
		switch {
		case count > longest || v.Op.IsPad() || v.Op == ssa.OpAlloca || v.Is(ssa.IntrinsicScopeDecl):
			return tooLarge
		case v.Is(ssa.IntrinsicOther) && !v.CanMove(): // it may mark one place
			return tooLarge
		case !onlyFeedsBranch(v):
			size += p.ed.Target().Size(v)
		}
	}
	if cleancfg.HasBackEdge(p.dom, b) || !b.Term().Op.IsBranch() || !region.CanCopy([]*ssa.Block{b}) {
		return tooLarge
	}
	return size
}

// onlyFeedsBranch reports whether an instruction goes when its block's branch does.
func onlyFeedsBranch(v *ssa.Value) bool {
	for b := v.Block; v.Block == b && v.Op.IsPure() && v.HasOneUse(); {
		v = v.AnyUser()
		if v == b.Term() {
			return true
		}
	}
	return false
}

// accept plans the copies of the path, whose branch takes an edge. Paths that end alike share theirs.
func (p *Pass) accept(taken int) {
	steps := p.path.steps
	last := steps[0].block
	steps[0].way = taken
	var c *blockCopy
	for _, s := range steps {
		c = p.copyOf(s.block, s.way, c)
	}
	first := steps[len(steps)-1]
	in, state := first.block.Preds[first.in], &p.blocks[first.block.ID]
	if state.claimed == nil {
		state.claimed = make([]bool, len(first.block.Preds))
	}
	state.claimed[first.in], c.entries = true, append(c.entries, in)
	p.ed.Remarkf(last.Term(), "branch threaded: from %s it always goes on to %s", in.Block.Label(), last.Succs[taken].Block.Label())
}

func (p *Pass) copyOf(b *ssa.Block, way int, next *blockCopy) *blockCopy {
	s := &p.blocks[b.ID]
	p.budget -= len(s.copies) / copiesPerStep
	for _, c := range s.copies {
		if c.way == way && c.next == next {
			return c
		}
	}
	if s.copies == nil {
		p.planned = append(p.planned, b)
	}
	c := &blockCopy{way: way, next: next}
	s.copies = append(s.copies, c)
	p.budget -= int(s.size) + len(b.Succs)
	for range b.Phis() {
		p.budget--
	}
	return c
}

// copyBlocks carries out the plan. Later blocks go first: what is decided on an edge is decided on its copies too,
// so a copy inherits the edges that already lead to other copies.
func (p *Pass) copyBlocks() {
	slices.SortFunc(p.planned, func(a, b *ssa.Block) int { return p.dom.Position(b) - p.dom.Position(a) })
	for i, b := range p.planned {
		p.copier.Select(p.ed, p.planned[i:i+1])
		for _, c := range p.blocks[b.ID].copies {
			c.made = p.copier.Copy(b)[0]
			if c.next == nil {
				p.ed.Jump(c.made, c.way)
			} else {
				p.divert(ssa.Edge{Block: c.made, Index: int32(c.way)}, c.next.made)
			}
			for _, in := range c.entries {
				p.divert(in, c.made)
			}
		}
	}
}

// divert points an edge, given as among Preds, at another copy of its target.
func (p *Pass) divert(in ssa.Edge, to *ssa.Block) {
	old := in.Block.Succs[in.Index]
	p.ed.Redirect(in.Block, int(in.Index), to, region.Inputs(old.Block, int(old.Index)))
}
