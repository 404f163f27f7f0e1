// Package loopdelete deletes the loops that have no effect and are sure to end.
//
//	i = 0
//	do i += 2; while (i != n)
//	return i                        return n
//
// What the code after the loop needs from it must be invariant, or have a closed form.
package loopdelete

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// Hoist is licm. It takes the closed form of a deleted inner loop out of the loop around it.
	Hoist edit.Pass

	ed          *edit.Editor
	dom         *cfg.Tree
	recurrences *affine.Analysis
	expander    loops.Expander
	// idle says, by the ID of its header, that a loop has no effect and ends.
	idle []bool
	dead []deadLoop
	// nested is set if a loop that goes is part of another.
	nested bool
	clean  cleancfg.Pass
}

// deadLoop is a loop that may give way to its exit, which is edge way of the block from.
type deadLoop struct {
	preheader, from *ssa.Block
	way             int
}

// Run deletes the dead loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	for range loops.MaxHeight {
		p.nested = false
		p.deleteAll(ed)
		if !p.nested {
			return
		}
		p.clean.Run(ed)
		ed.Refresh()
		p.Hoist.Run(ed) // the loop around may now have a closed form too
	}
}

func (p *Pass) deleteAll(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 {
		return
	}
	p.ed, p.dom, p.idle, p.dead = ed, ed.Dom(), slab.Zeroed(p.idle, ed.NumBlocks()), p.dead[:0]
	p.recurrences = ed.Recurrences()
	p.expander.Reset(ed)
	for _, loop := range slices.Backward(all) {
		p.idle[loop.Header.ID] = loops.IsSimple(loop) && p.isIdle(loop)
		if p.idle[loop.Header.ID] {
			p.plan(loop)
		}
	}
	for _, d := range p.dead {
		exit := d.from.Succs[d.way]
		ed.Redirect(d.preheader, 0, exit.Block, region.Inputs(exit.Block, int(exit.Index)))
	}
	ed.RemoveUnreachable()
}

func (p *Pass) isIdle(loop *cfg.Loop) bool {
	for i, b := range loop.Blocks {
		if !b.Term().Op.IsBranch() {
			return false
		}
		for v := b.First(); v != b.Term(); v = v.Next() {
			if v.HasEffect() && !v.Is(ssa.IntrinsicAssume) && !v.Is(ssa.IntrinsicScopeDecl) {
				return false
			}
		}
		for _, e := range b.Succs {
			to := loop.Index(e.Block)
			closesIdleLoop := p.idle[e.Block.ID] && p.dom.Dominates(e.Block, b)
			if 0 < to && to <= i && !closesIdleLoop {
				return false
			}
		}
	}
	return loops.MustProgress(p.ed, loop) || slices.ContainsFunc(loop.Blocks, func(b *ssa.Block) bool {
		_, counted := p.recurrences.CountedTest(loop, b)
		return counted
	})
}

// plan lists an idle loop as dead if nothing depends on how it runs.
func (p *Pass) plan(loop *cfg.Loop) {
	d, ok := onlyExit(loop)
	if !ok {
		return
	}
	var needed []*ssa.Value
	var forms []affine.Form
	for v := range loop.Instructions() {
		if !loops.IsUsedAfter(loop, v) {
			continue
		}
		if !p.recurrences.HasForm(v.Type) {
			return
		}
		form := p.recurrences.Of(loop, v)
		if !form.IsClosed(loop) {
			return
		}
		needed, forms = append(needed, v), append(forms, form)
	}
	if len(needed) > 0 {
		test, ok := p.recurrences.OnlyTest(loop)
		if !ok {
			return
		}
		passes := p.expander.Before(d.preheader.Term()).BackedgeCount(&test)
		for i, v := range needed {
			p.expander.ReplaceAfter(loop, v, forms[i], passes)
		}
	}
	p.ed.Remarkf(loop.Header.Label(), "loop removed: it has no effect")
	p.dead, p.nested = append(p.dead, d), p.nested || loop.Parent != nil
}

// onlyExit finds an exit, if all lead to one block and give its phis the same values.
func onlyExit(loop *cfg.Loop) (d deadLoop, ok bool) {
	for b, i := range loop.Exits() {
		if d.from == nil {
			d = deadLoop{loop.Preheader(), b, i}
		} else if !phis.LeadAlike(d.from.Succs[d.way], b.Succs[i]) {
			return d, false
		}
	}
	return d, d.from != nil
}
