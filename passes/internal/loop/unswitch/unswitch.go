// Package unswitch moves an exit whose condition is invariant out of a loop.
//
//	do {                            if (c) { a; goto out }
//	  a; if (c) goto out            do { a; b } while (more)
//	  b
//	} while (more)
//
// It copies the loop, and fixes the condition in each version. One of them is usually no loop, and keeps just
// what comes before the exit. Without that exit more of the other is sure to run, so licm runs next.
package unswitch

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// Hoist is licm.
	Hoist edit.Pass

	ed       *edit.Editor
	expander loops.Expander
	copier   region.Copier
	chosen   []choice
	// busy says, by the ID of its header, that a loop or one inside it is chosen.
	busy    []bool
	reached []bool // by index in the loop
	sizes   []int  // likewise
}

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
)

// Run unswitches the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	if ed.Attrs.Has(ssa.AttrSanitized) { // a sanitizer would report a branch that the program does not make
		return
	}
	p.ed = ed
	for range maxRounds {
		all := loops.Canonical(ed)
		if len(all) == 0 {
			return
		}
		p.expander.Reset(ed)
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
	candidates := 0
	for _, b := range loop.Blocks {
		cond := invariantExit(loop, b)
		if cond == nil {
			continue
		}
		candidates++
		if candidates > maxCandidates || candidates == 1 && !p.measure(loop) {
			return false
		}
		if p.pays(loop, cond) {
			p.ed.Remarkf(b.Term(), "branch moved out of its loop: the condition does not change there")
			// The branch may never have run, and a branch on poison is undefined.
			p.chosen = append(p.chosen, choice{loop, cond, p.expander.Before(loop.Preheader().Term()).Frozen(cond)})
			return true
		}
	}
	return false
}

// invariantExit returns the condition on which a block leaves a loop, if that is invariant.
func invariantExit(loop *cfg.Loop, b *ssa.Block) *ssa.Value {
	if b.Term().Op != ssa.OpCondBr || loop.Contains(b.Succs[0].Block) && loop.Contains(b.Succs[1].Block) {
		return nil
	}
	if cond := b.Term().Operand(0); cond.Const == nil && loop.IsInvariant(cond) {
		return cond
	}
	return nil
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

func (p *Pass) pays(loop *cfg.Loop, cond *ssa.Value) bool {
	growth := p.sizeGiven(loop, cond, 0) + p.sizeGiven(loop, cond, 1) - p.sizeGiven(loop, nil, 0)
	return growth <= 0 || growth <= maxGrowth && !p.ed.WantsSmall()
}

// sizeGiven returns the size of what is left of a loop if each branch on a condition goes one way.
func (p *Pass) sizeGiven(loop *cfg.Loop, cond *ssa.Value, way int) (size int) {
	p.reached = slab.Zeroed(p.reached, len(loop.Blocks))
	for i, b := range loop.Blocks {
		if i > 0 && !p.reached[i] {
			continue
		}
		size += p.sizes[i]
		succs := b.Succs
		if b.Term().Op == ssa.OpCondBr && b.Term().Operand(0) == cond {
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
