// Package simplifycfg rewrites the control flow graph with local rules, on top of [cleancfg].
//
//	br i1 %c, label %l, label %join
//	l: %y = add i32 %x, 1                %y = add i32 %x, 1
//	br label %join                       %r = select i1 %c, i32 %y, i32 %x
//	join: %r = phi i32 [%y, %l], [%x, %entry]
//
// Each rule looks at one block and its neighbours, and keeps no analysis up to date. The blocks are swept in the order of the
// dominator tree, and a later sweep visits only those next to a change. No rule copies code: that is jump threading's job.
package simplifycfg

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
)

// Options turn on the rules that hide something from other passes, and so belong in the last run.
type Options struct {
	// SinkCommon moves the instructions with which all ways into a block end to that block.
	SinkCommon bool
	// SwitchToLookup turns a switch that only chooses constants into arithmetic or a load from a table.
	SwitchToLookup bool
}

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	Options
	ed     *edit.Editor
	clean  cleancfg.Pass
	ranges ranges.Analysis
	order  []*ssa.Block
	blocks []blockState // by block ID
	// pending is set if a block is dirty.
	pending bool
	kept    []int // the cases of a switch that stay
	twins   map[twinKey]*ssa.Block
}

type blockState struct {
	// settled is set if no rule applied to the block, and nothing next to it has changed since.
	settled bool
	// header marks the first block of a loop.
	header bool
	// lastIn is the edge into the block that edgeBetween found last.
	lastIn ssa.Edge
}

// maxSweeps bounds how often the rules feed each other against the order of the blocks.
const maxSweeps = 12

// Run simplifies the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed = ed
	for b := range ed.Blocks() {
		p.cutDeadEnd(b)
	}
	if ed.Entry().Next() == nil {
		return
	}
	p.ranges.Reset(ed.Func, nil)
	p.clean.Run(ed)
	p.mergeExits(ssa.OpRet)
	p.mergeExits(ssa.OpResume)
	p.start()
	p.sweep()
	if p.SinkCommon {
		p.mergeTwins()
		p.shareFailures()
		p.sweep()
	}
}

func (p *Pass) sweep() {
	for sweep := 0; sweep < maxSweeps && p.pending; sweep++ {
		p.pending = false
		for i := 0; i < len(p.order); i++ {
			p.settle(p.order[i])
		}
		p.removeDeadCycles()
	}
}

func (p *Pass) start() {
	dom := p.ed.Dom()
	p.order, p.blocks, p.pending = append(p.order[:0], dom.Order()...), slab.Zeroed(p.blocks, p.ed.NumBlocks()), true
	for _, b := range p.order {
		p.blocks[b.ID].header = cleancfg.HasBackEdge(dom, b)
	}
}

// removeDeadCycles deletes the blocks that only lead to each other.
func (p *Pass) removeDeadCycles() {
	if !p.pending {
		return
	}
	before := p.ed.Edits.Flow
	p.ed.RemoveUnreachable()
	if p.ed.Edits.Flow != before {
		for i := range p.blocks {
			p.blocks[i].settled = false
		}
	}
}

// newBlock makes a block that the sweeps will visit.
func (p *Pass) newBlock(after *ssa.Block, suffix string) *ssa.Block {
	return p.adopt(p.ed.NewBlock(after, suffix))
}

func (p *Pass) adopt(b *ssa.Block) *ssa.Block {
	p.order, p.blocks = append(p.order, b), slab.Extended(p.blocks, p.ed.NumBlocks())
	return b
}

func (p *Pass) unsettle(edges []ssa.Edge) {
	for i := range edges {
		p.blocks[edges[i].Block.ID].settled = false
	}
	p.pending = true
}

// settle applies rules to a block until none is left.
func (p *Pass) settle(b *ssa.Block) {
	if b.IsRemoved() || p.blocks[b.ID].settled {
		return
	}
	for p.rewrite(b) {
		p.unsettle(b.Preds)
		p.unsettle(b.Succs)
	}
	p.blocks[b.ID].settled = true
}

// rewrite applies the rules for the top of a block and then those for its end, and reports whether there were any.
func (p *Pass) rewrite(b *ssa.Block) (changed bool) {
	for p.rewriteTop(b) {
		changed = true
	}
	for p.rewriteEnd(b) {
		changed = true
	}
	return changed
}

func (p *Pass) rewriteTop(b *ssa.Block) bool {
	if len(b.Preds) == 0 {
		return !b.IsRemoved() && b != p.ed.Entry() && p.remove(b)
	}
	return p.foldPhis(b) || p.cutUndefinedEdge(b) || p.dropIdlePad(b) || p.SinkCommon && p.sinkTails(b)
}

func (p *Pass) rewriteEnd(b *ssa.Block) bool {
	if len(b.Preds) == 0 && b != p.ed.Entry() {
		return false
	}
	switch b.Term().Op {
	case ssa.OpBr:
		return p.absorb(b) || p.bypass(b)
	case ssa.OpCondBr:
		return p.foldBranch(b) || p.gatherCases(b) || p.flatten(b) || p.joinConditions(b)
	case ssa.OpSwitch:
		return p.foldBranch(b) || p.pruneCases(b) || p.gatherCases(b) || p.switchToBranch(b) ||
			p.SwitchToLookup && (p.switchToLookup(b) || p.completeCases(b))
	case ssa.OpUnreachable:
		return p.trimBeforeUnreachable(b)
	}
	return false
}

// remove deletes a block that nothing leads to. What uses its values cannot be reached either.
func (p *Pass) remove(b *ssa.Block) bool {
	if b.AddressTaken {
		return false
	}
	for v := range b.Instructions() {
		if v.IsUsed() {
			p.ed.ReplaceUses(v, p.ed.Poison(v.Type))
		}
	}
	for _, out := range b.Succs {
		if out.Block != nil {
			p.blocks[out.Block.ID].settled = false
		}
	}
	p.ed.RemoveBlocks([]*ssa.Block{b})
	p.pending = true
	return true
}

// jump makes b take its edge i, and clears away the condition.
func (p *Pass) jump(b *ssa.Block, i int) {
	condition := b.Term().Operand(0)
	p.unsettle(b.Succs)
	p.ed.Jump(b, i)
	p.ed.RemoveUnused(condition, "")
}

// foldBranch simplifies a conditional branch or a switch by its condition alone, or by where it leads.
func (p *Pass) foldBranch(b *ssa.Block) bool {
	term := b.Term()
	condition := term.Operand(0)
	if way := b.Way(condition); way >= 0 {
		p.ed.Remarkf(term, "branch folded: its condition is %s", condition)
		p.jump(b, way)
		return true
	}
	if term.Op == ssa.OpSwitch {
		return false
	}
	yes, no := b.Succs[0].Block, b.Succs[1].Block
	negated := negation(condition)
	switch {
	case yes == no || isUnreachable(no):
		p.ed.Remarkf(term, "branch folded: it can only go to %s", yes.Label())
		p.jump(b, 0)
	case isUnreachable(yes):
		p.ed.Remarkf(term, "branch folded: it can only go to %s", no.Label())
		p.jump(b, 1)
	case negated != nil && negation(negated) == nil:
		p.ed.SetOperand(term, 0, negated)
		p.ed.SwapSuccessors(b)
		p.ed.RemoveUnused(condition, "")
	default:
		return false
	}
	return true
}

// negation returns x if a condition is "not x", or else nil.
func negation(condition *ssa.Value) *ssa.Value {
	if condition.Op == ssa.OpXor && isTrue(condition.Operand(1)) {
		return condition.Operand(0)
	}
	return nil
}

func isTrue(v *ssa.Value) bool {
	n, known := v.Int()
	return known && n == 1 && v.Type.IsBool()
}
