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
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/coerce"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
	"github.com/llopt/llopt/passes/internal/rewrite/dce"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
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
	f      *ssa.Func
	dom    *cfg.Tree
	memory *memoryssa.SSA
	aa     *alias.Analysis
	n      numbering.Numbering
	phis   phis.Builder
	coerce coerce.Builder
	search search
	runs   func(from, to *ssa.Block) bool

	dirty []bool // by value ID: an operand was replaced after the numbering
	args  []*ssa.Value
	dce   dce.Pass
	clean cleancfg.Pass
}

// maxRounds bounds the rounds. Real functions settle in fewer.
const maxRounds = 5

// Run optimizes the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.f = ed, ed.Func
	if !p.OnlyCoerce {
		ed.RemoveUnreachable()
	}
	for range maxRounds {
		changes := ed.Changes()
		p.round()
		if !ed.ChangedEnough(changes) {
			break
		}
	}
}

func (p *Pass) round() {
	p.ed.Refresh()
	p.memory, p.dom = p.ed.Memory(), p.ed.Dom()
	p.aa = p.memory.Alias
	p.ed.ForgetKept(ssa.OpLoad)
	p.dirty = slab.Zeroed(p.dirty, p.f.NumValues())
	p.n.Reset(p.memory)
	defer p.aa.SetView(nil)
	if p.n.ConstantLoad == nil { // binding a method allocates, so it is done once
		p.n.ConstantLoad, p.runs = p.constantLoad, p.n.Runs
		p.coerce.Leader, p.coerce.Replace = p.n.Leader, p.replace
	}
	p.coerce.Reset(p.ed)
	if !p.OnlyCoerce {
		p.n.Run()
		p.ed.Assert(p.n.CheckFixedPoint)
		p.eliminate()
	}
	p.search.reset(p)
	for _, b := range p.dom.Order() {
		if p.n.IsLive(b) {
			p.followBack(b)
		}
	}
	p.ed.Assert(p.memory.Verify)
	p.cleanUp()
}

func (p *Pass) constantLoad(loc *alias.Location, t *ssa.Type) *ssa.Value {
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
			if v.Op == ssa.OpStore {
				p.ed.Removal(v, "memory already holds %s", v.Operand(0))
				p.ed.Remove(v)
				continue
			}
			if match := n.Match(v); match != nil {
				p.f.Merge(match, v, false)
			}
			p.ed.Removal(v, "it equals %s", n.Leader(v))
			p.f.ReplaceUses(v, n.Leader(v))
		}
	}
}

// followBack tries what the numbering cannot see on each instruction of a block.
func (p *Pass) followBack(b *ssa.Block) {
	for v := range b.Instructions() {
		switch {
		case p.n.IsRedundant(v) || !v.Type.HasConstants():
		case v.Op == ssa.OpLoad:
			p.load(v)
		case p.OnlyCoerce:
		case v.Op == ssa.OpStore:
			p.store(v)
		case v.IsUsed() && v.IsRepeatable():
			p.expression(v)
		}
	}
}

// replace makes x stand for v, and marks the users for another look.
func (p *Pass) replace(v, x *ssa.Value) {
	p.dirty = slab.Extended(p.dirty, p.f.NumValues())
	for u := range v.Uses() {
		p.dirty[u.User().ID] = true
	}
	p.ed.Replace(v, x)
	p.n.SetLeader(v, x)
}

// cleanUp folds the decided branches and deletes what is dead.
func (p *Pass) cleanUp() {
	if p.OnlyCoerce {
		p.removeReplaced()
		return
	}
	for _, b := range p.dom.Order() {
		if !p.n.IsLive(b) {
			continue
		}
		for v := range b.Instructions() {
			if v.Op == ssa.OpCall && p.n.IsRedundant(v) { // it may seem to have an effect, but its leader returned
				p.ed.Remove(v)
			}
		}
	}
	p.foldBranches()
	p.ed.RemoveUnreachable()
	p.dce.Sweep(p.ed, p.n.IsRedundant)
	p.clean.Run(p.ed)
}

func (p *Pass) foldBranches() {
	type decision struct{ from, to *ssa.Block }
	var decided []decision
	for _, b := range p.dom.Order() {
		if len(b.Succs) > 1 || b.Term().Op == ssa.OpSwitch {
			if to := p.n.Decide(b.Term()); to != nil && p.n.IsLive(b) {
				decided = append(decided, decision{b, to})
			}
		}
	}
	for _, d := range decided {
		p.ed.Remarkf(d.from.Term(), "branch folded: it always goes to %s", d.to.Label())
		for i, e := range d.from.Succs {
			if e.Block == d.to {
				p.ed.Jump(d.from, i)
				break
			}
		}
	}
}

// removeReplaced deletes the loads that were replaced, and the addresses that only they used.
func (p *Pass) removeReplaced() {
	var replaced []*ssa.Value
	for v := range p.f.Instructions() {
		if p.n.IsRedundant(v) {
			replaced = append(replaced, v)
		}
	}
	for _, v := range replaced {
		p.ed.RemoveUnused(v, "")
	}
}
