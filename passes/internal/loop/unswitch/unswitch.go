// Package unswitch moves a branch whose condition is invariant out of a loop.
//
//	do {                            if (c) do { a; b } while (more)
//	  a; if (c) b                   else   do { a } while (more)
//	} while (more)
//
// It copies the loop, and fixes the condition in each version. If the branch is an exit, one of them is usually
// no loop, and keeps just what comes before the exit. Without the branch more is sure to run, so licm runs next.
// The condition may also be one operand of the ands and ors that a branch tests. A switch gets a version for each way.
package unswitch

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/frequency"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// Hoist is licm.
	Hoist edit.Pass

	ed          *edit.Editor
	expander    loops.Expander
	copier      region.Copier
	chosen      []choice
	frequencies frequency.Guess
	// estimated says that frequencies is that of this round.
	estimated  bool
	candidates []candidate // of one loop
	// room is how much more the function may grow, cheap exits aside.
	room int
	// busy says, by the ID of its header, that a loop or one inside it is chosen.
	busy    []bool
	reached []bool // by index in the loop
	sizes   []int  // likewise
}

// candidate is an invariant condition, and a branch that depends on it.
type candidate struct{ cond, branch *ssa.Value }

// choice is a loop and the condition to take out of it. guard is the condition as the preheader may branch on it.
type choice struct {
	candidate
	loop  *cfg.Loop
	guard *ssa.Value
}

const (
	// maxRounds bounds the conditions that leave one loop, and maxCandidates those that a round considers.
	maxRounds, maxCandidates = 4, 8
	// maxSize bounds the size of a loop.
	maxSize = 400
	// maxGrowth bounds how much larger the versions together may be than the loop.
	maxGrowth = 8
	// maxKernelGrowth does so for an innermost loop without calls, which may then be vectorized.
	maxKernelGrowth = 48
	// maxTotalGrowth bounds what a function gains, cheap exits aside.
	maxTotalGrowth = 192
	// maxWays bounds the ways of a switch.
	maxWays = 5
	// maxDepth bounds the ands and ors between a branch and a condition.
	maxDepth = 3
)

// Run unswitches the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	if ed.Attrs.Has(ssa.AttrSanitized) { // a sanitizer would report a branch that the program does not make
		return
	}
	p.ed, p.room = ed, maxTotalGrowth
	for range maxRounds {
		all := loops.Canonical(ed)
		if len(all) == 0 {
			return
		}
		p.expander.Reset(ed)
		p.estimated = false
		p.busy, p.chosen = slab.Zeroed(p.busy, ed.NumBlocks()), p.chosen[:0]
		for _, loop := range slices.Backward(all) {
			busy := p.busy[loop.Header.ID] || loops.IsSimple(loop) && p.choose(loop)
			if busy && loop.Parent != nil {
				p.busy[loop.Parent.Header.ID] = true
			}
		}
		for _, c := range p.chosen {
			p.unswitch(c)
		}
		if !p.copier.Finish() {
			return
		}
		p.Hoist.Run(ed) // a load that the exit guarded may be what the next exit tests
	}
}

// choose looks for a condition that is worth taking out of a loop.
func (p *Pass) choose(loop *cfg.Loop) bool {
	p.candidates = p.candidates[:0]
	for _, b := range loop.Blocks {
		switch branch := b.Term(); {
		case branch.Op == ssa.OpCondBr:
			p.collect(loop, candidate{branch.Operand(0), branch}, maxDepth)
		case branch.Op == ssa.OpSwitch && len(b.Succs) > 1 && len(b.Succs) <= maxWays:
			p.collect(loop, candidate{branch.Operand(0), branch}, 0)
		}
	}
	if len(p.candidates) == 0 || !p.measure(loop) {
		return false
	}
	// Exits go first, since they cost least and spare both versions a branch.
	return p.chooseAmong(loop, true) || p.chooseAmong(loop, false)
}

// collect lists a condition if it is invariant, or else the invariant ones that it joins.
func (p *Pass) collect(loop *cfg.Loop, c candidate, depth int) {
	if c.cond.Const != nil {
		return
	}
	if loop.IsInvariant(c.cond) {
		p.candidates = append(p.candidates, c)
		return
	}
	if _, x, y, ok := c.cond.AndOr(); ok && depth > 0 {
		p.collect(loop, candidate{x, c.branch}, depth-1)
		p.collect(loop, candidate{y, c.branch}, depth-1)
	}
}

// isExit reports whether the condition alone decides if its branch leaves a loop.
func (c candidate) isExit(loop *cfg.Loop) bool {
	succs := c.branch.Block.Succs
	isAlone := c.branch.Op == ssa.OpCondBr && c.branch.Operand(0) == c.cond
	return isAlone && (!loop.Contains(succs[0].Block) || !loop.Contains(succs[1].Block))
}

// chooseAmong takes the first candidate that pays, of those that are exits or of the others.
func (p *Pass) chooseAmong(loop *cfg.Loop, exits bool) bool {
	tried := 0
	for _, c := range p.candidates {
		if c.isExit(loop) != exits || tried == maxCandidates {
			continue
		}
		tried++
		growth := p.growth(loop, c)
		if growth > 0 && growth > p.allowance(loop, c) {
			continue
		}
		if !exits || growth > maxGrowth {
			p.room -= max(growth, 0)
		}
		p.ed.Remarkf(c.branch, "branch moved out of its loop: the condition does not change there")
		// The branch may never have run, and a branch on poison is undefined.
		p.chosen = append(p.chosen, choice{c, loop, p.expander.Before(loop.Preheader().Term()).Frozen(c.cond)})
		return true
	}
	return false
}

// allowance returns how much larger than a loop its versions together may be.
func (p *Pass) allowance(loop *cfg.Loop, c candidate) int {
	if p.ed.WantsSmall() {
		return 0
	}
	least := 0
	if c.isExit(loop) {
		least = maxGrowth
	}
	if !p.isHot(c.branch.Block) {
		return least
	}
	limit := maxGrowth
	if loops.IsKernel(loop) {
		limit = maxKernelGrowth
	}
	// Each further condition would double the versions. So a loop that has many is left alone, however often the pass runs.
	return max(least, min(limit>>(p.conditions()-1), p.room))
}

// conditions counts the different conditions among the candidates, up to maxCandidates.
func (p *Pass) conditions() int {
	distinct := make([]*ssa.Value, 0, maxCandidates)
	for _, c := range p.candidates {
		if len(distinct) < maxCandidates && !slices.Contains(distinct, c.cond) {
			distinct = append(distinct, c.cond)
		}
	}
	return len(distinct)
}

func (p *Pass) isHot(b *ssa.Block) bool {
	if !p.estimated {
		p.frequencies.Estimate(p.ed.Func, p.ed.Dom())
		p.estimated = true
	}
	return p.frequencies.Of(b) == frequency.Hot
}

// measure notes the sizes of a loop's blocks, and reports whether it may be copied.
func (p *Pass) measure(loop *cfg.Loop) bool {
	total := 0
	p.sizes = p.sizes[:0]
	for i := range loop.Blocks {
		p.sizes = append(p.sizes, p.ed.Target().SizeOf(loop.Blocks[i:i+1]))
		total += p.sizes[i]
	}
	return total <= maxSize && region.CanCopy(loop.Blocks) && loops.Hint(p.ed, loop, "disable_nonforced") == nil
}

// decides reports whether v has a value whenever a condition does: it is that condition, or joins it with others to no effect.
func decides(cond *ssa.Value, value bool, v *ssa.Value, depth int) bool {
	if v == cond {
		return true
	}
	op, x, y, ok := v.AndOr()
	if !ok || depth == 0 || value != (op == ssa.OpOr) {
		return false
	}
	return decides(cond, value, x, depth-1) || decides(cond, value, y, depth-1)
}

// valueOn returns what the condition is in the version for one way of its branch, or nil for a switch's default.
func (p *Pass) valueOn(c candidate, way int) *ssa.Value {
	switch {
	case c.branch.Op == ssa.OpCondBr:
		return p.ed.Bool(way == 0)
	case way == 0:
		return nil
	}
	return c.branch.Operand(way)
}

// wayOf returns the edge by which a block leaves in a version of its loop, or -1 if that is not decided.
func (p *Pass) wayOf(b *ssa.Block, c candidate, version int) int {
	term, value := b.Term(), p.valueOn(c, version)
	switch {
	case term == c.branch && term.Op == ssa.OpSwitch:
		return version
	case value != nil && term.Op == ssa.OpCondBr && decides(c.cond, !value.IsZero(), term.Operand(0), maxDepth):
		return b.Way(value)
	}
	return -1
}

// growth returns how much larger than a loop its versions would be.
func (p *Pass) growth(loop *cfg.Loop, c candidate) (growth int) {
	for version := range c.branch.Block.Succs {
		growth += p.sizeOf(loop, c, version)
	}
	for _, size := range p.sizes {
		growth -= size
	}
	return growth
}

// sizeOf returns the size of what is left of a loop in one version.
func (p *Pass) sizeOf(loop *cfg.Loop, c candidate, version int) (size int) {
	p.reached = slab.Zeroed(p.reached, len(loop.Blocks))
	for i, b := range loop.Blocks {
		if i > 0 && !p.reached[i] {
			continue
		}
		size += p.sizes[i]
		succs := b.Succs
		if way := p.wayOf(b, c, version); way >= 0 {
			size, succs = size-1, succs[way:way+1]
		}
		for _, e := range succs {
			if to := loop.Index(e.Block); to >= 0 {
				p.reached[to] = true
			}
		}
	}
	return size
}

// unswitch keeps the loop as the version for the first way of the branch, and copies it for the others.
func (p *Pass) unswitch(c choice) {
	ed, loop, preheader := p.ed, c.loop, c.loop.Preheader()
	p.copier.Select(ed, loop.Blocks)
	operands, targets := []*ssa.Value{c.guard}, []ssa.Target{ssa.Existing(preheader, 0)}
	for way := 1; way < len(c.branch.Block.Succs); way++ {
		version, value := p.copier.Copy(loop.Blocks[len(loop.Blocks)-1]), p.valueOn(c.candidate, way)
		p.fix(version, c.cond, value)
		targets = append(targets, ssa.IntoWith(version[0], region.Inputs(loop.Header, int(preheader.Succs[0].Index))))
		if c.branch.Op == ssa.OpSwitch {
			operands = append(operands, value)
		}
	}
	ed.Terminate(preheader, c.branch.Op, operands, targets, preheader.Term())
	if value := p.valueOn(c.candidate, 0); value != nil {
		p.fix(loop.Blocks, c.cond, value)
	} else {
		ed.Jump(c.branch.Block, 0)
	}
}

// fix gives a condition a value in some blocks.
func (p *Pass) fix(blocks []*ssa.Block, cond, value *ssa.Value) {
	for _, b := range blocks {
		for v := range b.Instructions() {
			for i := range v.NumOperands() {
				if v.Operand(i) == cond {
					p.ed.SetOperand(v, i, value)
				}
			}
		}
	}
}
