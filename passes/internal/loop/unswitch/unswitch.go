// Package unswitch moves a branch whose condition is invariant out of a loop.
//
//	do {                            if (c) do { a; b } while (more)
//	  a; if (c) b                   else   do { a } while (more)
//	} while (more)
//
// It copies the loop, and fixes the condition in each version. If the branch is an exit, one of them is usually
// no loop, and keeps just what comes before the exit. Without the branch more is sure to run, so licm runs next.
// The condition may also be one operand of the ands and ors that a branch tests.
package unswitch

import (
	"slices"
	"strings"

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
	loop        *cfg.Loop
	cond, guard *ssa.Value
}

const (
	// maxRounds bounds the conditions that leave one loop, and maxCandidates those that a round considers.
	maxRounds, maxCandidates = 4, 8
	// maxSize bounds the size of a loop.
	maxSize = 400
	// maxGrowth bounds how much larger the two versions may be than the loop.
	maxGrowth = 8
	// maxKernelGrowth does so for an innermost loop without calls, which may then be vectorized.
	maxKernelGrowth = 48
	// maxTotalGrowth bounds what a function gains, cheap exits aside.
	maxTotalGrowth = 192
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
		if branch := b.Term(); branch.Op == ssa.OpCondBr {
			p.collect(loop, candidate{branch.Operand(0), branch}, maxDepth)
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
	return c.branch.Operand(0) == c.cond && (!loop.Contains(succs[0].Block) || !loop.Contains(succs[1].Block))
}

// chooseAmong takes the first candidate that pays, of those that are exits or of the others.
func (p *Pass) chooseAmong(loop *cfg.Loop, exits bool) bool {
	tried := 0
	for _, c := range p.candidates {
		if c.isExit(loop) != exits || tried == maxCandidates {
			continue
		}
		tried++
		growth := p.sizeGiven(loop, c.cond, true) + p.sizeGiven(loop, c.cond, false) - p.sizeGiven(loop, nil, true)
		if growth > 0 && growth > p.allowance(loop, c) {
			continue
		}
		if !exits || growth > maxGrowth {
			p.room -= max(growth, 0)
		}
		p.ed.Remarkf(c.branch, "branch moved out of its loop: the condition does not change there")
		// The branch may never have run, and a branch on poison is undefined.
		p.chosen = append(p.chosen, choice{loop, c.cond, p.expander.Before(loop.Preheader().Term()).Frozen(c.cond)})
		return true
	}
	return false
}

// allowance returns how much larger than a loop its two versions may be.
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
	if loop.Height == 0 && !hasCall(loop) {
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

// hasCall reports whether a loop calls anything but intrinsics.
func hasCall(loop *cfg.Loop) bool {
	for _, b := range loop.Blocks {
		for v := range b.Instructions() {
			if v.Call != nil && (v.Call.Callee == nil || !strings.HasPrefix(v.Call.Callee.Name, "llvm.")) {
				return true
			}
		}
	}
	return false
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

// sizeGiven returns the size of what is left of a loop if a condition has a value.
func (p *Pass) sizeGiven(loop *cfg.Loop, cond *ssa.Value, value bool) (size int) {
	way := 1
	if value {
		way = 0
	}
	p.reached = slab.Zeroed(p.reached, len(loop.Blocks))
	for i, b := range loop.Blocks {
		if i > 0 && !p.reached[i] {
			continue
		}
		size += p.sizes[i]
		succs := b.Succs
		if b.Term().Op == ssa.OpCondBr && decides(cond, value, b.Term().Operand(0), maxDepth) {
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

func (p *Pass) unswitch(c choice) {
	ed, loop, preheader := p.ed, c.loop, c.loop.Preheader()
	p.copier.Select(ed, loop.Blocks)
	other := p.copier.Copy(loop.Blocks[len(loop.Blocks)-1])
	enter := ssa.IntoWith(other[0], region.Inputs(loop.Header, int(preheader.Succs[0].Index)))
	ed.Terminate(preheader, ssa.OpCondBr, []*ssa.Value{c.guard}, []ssa.Target{ssa.Existing(preheader, 0), enter}, preheader.Term())
	p.fix(loop.Blocks, c.cond, true)
	p.fix(other, c.cond, false)
}

// fix gives a condition a value in some blocks.
func (p *Pass) fix(blocks []*ssa.Block, cond *ssa.Value, value bool) {
	for _, b := range blocks {
		for v := range b.Instructions() {
			for i := range v.NumOperands() {
				if v.Operand(i) == cond {
					p.ed.SetOperand(v, i, p.ed.Bool(value))
				}
			}
		}
	}
}
