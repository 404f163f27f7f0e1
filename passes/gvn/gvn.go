// Package gvn removes the instructions whose value is already known.
//
//	store i32 %x, ptr %p            store i32 %x, ptr %p
//	%a = add i32 %x, 1              %a = add i32 %x, 1
//	%v = load i32, ptr %p
//	%b = add i32 1, %v              ; its users use %a
//
// A round has three steps. Package numbering finds each instruction's leader, and every
// instruction that has one is replaced by it. Then each that is left is followed backwards,
// through phis, into the paths that lead to it: if each path has its value, it becomes a
// phi, and if all but one do, it moves there (partial redundancy elimination). A load may
// get its value from accesses of other types, which package coerce builds. Last, branches
// that are decided, wholly or for one way in, are folded, and what is dead is deleted. Rounds repeat while they enable more.
package gvn

import (
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/coerce"
	"github.com/llopt/llopt/passes/internal/edit"
	"github.com/llopt/llopt/passes/internal/numbering"
	"github.com/llopt/llopt/passes/internal/phis"
)

// Options turn parts of the pass off.
type Options struct {
	// NoPRE inserts no instruction on a path that lacks it, and NoLoadPRE no load.
	NoPRE, NoLoadPRE bool
	// NoCoerce takes a load's value only from an access of the same type and address.
	NoCoerce bool
	// OnlyCoerce changes nothing but the loads that need coercion.
	OnlyCoerce bool
}

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	Options
	ed     *edit.Editor
	f      *llirext.Func
	dom    *cfg.Tree
	memory *memoryssa.SSA
	aa     *alias.Analysis
	n      numbering.Numbering
	phis   phis.Builder
	coerce coerce.Builder
	search search
	runs   func(from, to *llirext.Block) bool

	dirty []bool // by value ID: an operand was replaced after the numbering
	args  []*llirext.Value
	// kept has, for the remarks, why the last round left each load alone.
	kept []keptLoad
}

type keptLoad struct {
	load *llirext.Value
	why  edit.Remark
}

// maxRounds bounds the rounds. Real functions settle in fewer.
const maxRounds = 5

// Run optimizes the function that an editor has. An error is a fault of llopt's, found by its own checks.
func (p *Pass) Run(ed *edit.Editor, opts Options) error {
	p.ed, p.f, p.Options = ed, ed.F, opts
	if !p.OnlyCoerce {
		ed.RemoveUnreachable()
	}
	for range maxRounds {
		openings := ed.Openings
		if err := p.round(); err != nil {
			return err
		}
		if !ed.WorthAnotherLook(openings) {
			break
		}
	}
	return nil
}

// TakeKept returns, if remarks are asked for, why each load that the last run left, and that is still there, is needed.
func (p *Pass) TakeKept() (remarks []edit.Remark) {
	for _, k := range p.kept {
		if k.load.Block != nil {
			remarks = append(remarks, k.why)
		}
	}
	p.kept = p.kept[:0]
	return remarks
}

func (p *Pass) round() error {
	p.ed.Refresh()
	p.memory, p.dom = p.ed.Memory(), p.ed.Dom()
	p.aa, p.kept = p.memory.Alias, p.kept[:0]
	p.dirty = slab.Zeroed(p.dirty, p.f.NumValues())
	p.n.Reset(p.memory)
	defer p.aa.SetView(nil)
	if p.n.ConstantLoad == nil {
		p.n.ConstantLoad, p.coerce.Leader, p.coerce.Replace, p.runs = p.constantLoad, p.n.Leader, p.replace, p.n.Runs
	}
	p.coerce.Reset(p.ed)
	if !p.OnlyCoerce {
		if p.n.Run(); p.ed.Check {
			if err := p.n.CheckFixedPoint(); err != nil {
				return err
			}
		}
		p.eliminate()
	}
	p.search.reset(p)
	for _, b := range p.dom.Order() {
		if p.n.IsLive(b) {
			p.followBack(b)
		}
	}
	if p.ed.Check {
		if err := p.memory.Verify(); err != nil {
			return err
		}
	}
	p.cleanUp()
	return nil
}

func (p *Pass) constantLoad(loc *alias.Location, t *llirext.Type) *llirext.Value {
	piece, ok := coerce.Constant(p.f, loc)
	if !ok || p.NoCoerce {
		return nil
	}
	return coerce.Fold(p.f, []coerce.Piece{piece}, t)
}

// eliminate applies the numbering. A replaced instruction stays in its place, without
// users, until the round ends: a load still tells what memory holds there.
func (p *Pass) eliminate() {
	n := &p.n
	for _, s := range n.Substitutions {
		p.f.SetUse(s.Use, s.Value)
	}
	for _, b := range p.dom.Order() {
		if !n.IsLive(b) {
			continue
		}
		for v := range b.Instructions() {
			if !n.IsRedundant(v) {
				continue
			}
			if v.Op == llirext.OpStore {
				p.ed.Removal(v, "memory already holds %s", v.Operand(0))
				p.ed.Remove(v)
				continue
			}
			if twin := n.Twin(v); twin != nil {
				p.f.Merge(twin, v, false)
			}
			p.ed.Removal(v, "it equals %s", n.Leader(v))
			p.f.ReplaceUses(v, n.Leader(v))
		}
	}
}

// followBack tries what the numbering cannot see on each instruction of a block.
func (p *Pass) followBack(b *llirext.Block) {
	for v := range b.Instructions() {
		switch {
		case p.n.IsRedundant(v) || !v.Type.HasConstants():
		case v.Op == llirext.OpLoad:
			p.load(v)
		case p.OnlyCoerce:
		case v.Op == llirext.OpStore:
			p.store(v)
		case v.IsUsed() && v.IsRepeatable():
			p.expression(v)
		}
	}
}

// replace makes x stand for v, and marks the users for another look.
func (p *Pass) replace(v, x *llirext.Value) {
	p.dirty = slab.Extended(p.dirty, p.f.NumValues())
	for u := range v.Uses() {
		p.dirty[u.User().ID] = true
	}
	p.ed.Replace(v, x)
	p.n.SetLeader(v, x)
	p.ed.Openings++
}

// maxSweeps bounds how often in a round folding branches and deleting dead code feed each other.
const maxSweeps = 8

// cleanUp folds the decided branches and deletes what is dead.
func (p *Pass) cleanUp() {
	if p.OnlyCoerce {
		p.removeReplaced()
		return
	}
	flow, removed := p.f.Edits.Flow, p.f.Edits.Removed
	for _, b := range p.dom.Order() {
		if !p.n.IsLive(b) {
			continue
		}
		for v := range b.Instructions() {
			if v.Op == llirext.OpCall && p.n.IsRedundant(v) { // it may seem to have an effect, but its leader returned
				p.ed.Remove(v)
			}
		}
	}
	p.foldBranches()
	if flow != p.f.Edits.Flow {
		p.ed.RemoveUnreachable()
		p.ed.Openings += (p.f.Edits.Removed - removed + 3) / 4
	}
	p.ed.SweepDead(p.n.IsRedundant)
	if p.ed.Thread() {
		p.ed.RemoveUnreachable()
	}
	for i := 0; p.ed.Straighten() && i < maxSweeps; i++ {
		p.ed.SweepDead(nil)
		p.ed.Openings++
	}
}

func (p *Pass) foldBranches() {
	type decision struct{ from, to *llirext.Block }
	var decided []decision
	for _, b := range p.dom.Order() {
		if len(b.Succs) > 1 || b.Term().Op == llirext.OpSwitch {
			if to := p.n.Decide(b.Term()); to != nil && p.n.IsLive(b) {
				decided = append(decided, decision{b, to})
			}
		}
	}
	for _, d := range decided {
		p.ed.Remarkf(d.from.Term(), "branch folded: it always goes to %s", d.to.Label())
		for i, e := range d.from.Succs {
			if e.Block == d.to {
				p.f.Jump(d.from, i)
				break
			}
		}
	}
}

// removeReplaced deletes the loads that were replaced, and the addresses that only they used.
func (p *Pass) removeReplaced() {
	var replaced []*llirext.Value
	for v := range p.f.Instructions() {
		if p.n.IsRedundant(v) {
			replaced = append(replaced, v)
		}
	}
	for _, v := range replaced {
		p.ed.RemoveUnused(v)
	}
}
