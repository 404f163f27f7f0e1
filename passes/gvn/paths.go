package gvn

import (
	"github.com/llopt/llopt/llirext/ssa"
)

// soleEdge returns the index of the only edge into b that can run, or -1.
func (p *Pass) soleEdge(b *ssa.Block) int {
	if len(b.Preds) == 1 {
		return 0
	}
	sole := -1
	for i := range b.Preds {
		if p.n.Runs(b.Preds[i].Block, b) {
			if sole >= 0 {
				return -1
			}
			sole = i
		}
	}
	return sole
}

// goesOnlyOn reports whether control that reaches the end of b is sure to go to its one successor.
func (p *Pass) goesOnlyOn(b *ssa.Block) bool {
	return b.Term().Op == ssa.OpBr || p.n.OnlySuccessor(b) != nil
}

// reach says how sure an instruction is to run once a block above it has been entered.
type reach uint8

const (
	// perhaps: a branch may avoid it. Moving it up would make some path run more.
	perhaps reach = iota
	// unlessStopped: only a call that does not return avoids it. It may move up if it cannot trap.
	unlessStopped
	always
)

// maxChain bounds the blocks between a join and an instruction that moves above it.
const maxChain = 16

// reachFrom says how sure v is to run once join has been entered.
func (p *Pass) reachFrom(join *ssa.Block, v *ssa.Value) reach {
	r, b := always, v.Block
	if stop := p.ed.FirstNonReturning(b); stop != nil && stop.Before(v) {
		r = unlessStopped
	}
	for steps := 0; b != join; steps++ {
		i := p.soleEdge(b)
		if i < 0 || steps == maxChain {
			return perhaps
		}
		b = b.Preds[i].Block
		if !p.goesOnlyOn(b) {
			return perhaps
		}
		if p.ed.FirstNonReturning(b) != nil {
			r = unlessStopped
		}
	}
	return r
}

// canInsertOn reports whether something can run on the edge join.Preds[i] and nowhere else.
// On an edge that closes a loop that would save nothing.
func (p *Pass) canInsertOn(join *ssa.Block, i int) bool {
	from := join.Preds[i].Block
	if p.dom.Dominates(join, from) {
		return false
	}
	return p.goesOnlyOn(from) || p.ed.CanSplit(from, join)
}

// endOfEdge returns the instruction before which something runs on the edge join.Preds[i] alone.
func (p *Pass) endOfEdge(join *ssa.Block, i int) *ssa.Value {
	from := join.Preds[i].Block
	if !p.goesOnlyOn(from) {
		from = p.ed.SplitEdge(join, i)
	}
	return from.Term()
}

// maxTranslation bounds the depth of the expressions that are carried back over an edge.
const maxTranslation = 4

// translate returns the value that v, which is available in or below join, has when control comes
// over join.Preds[i], as a value that is available at the end of that edge's block, or nil.
func (p *Pass) translate(v *ssa.Value, join *ssa.Block, i, depth int) *ssa.Value {
	v = p.n.Leader(v)
	switch {
	case !p.isBelow(v, join):
		return v
	case v.Op == ssa.OpPhi && v.Block == join:
		return p.n.Leader(v.Operand(i))
	case depth == maxTranslation || !isTranslatable(v):
		return nil
	}
	var room [4]*ssa.Value
	args := room[:0]
	for j := range v.NumOperands() {
		args = append(args, p.translate(v.Operand(j), join, i, depth+1))
		if args[j] == nil {
			return nil
		}
	}
	found, match := p.n.Find(v, args, join.Preds[i].Block.Term(), nil)
	if match != nil && (match.Op != v.Op || match.Flags&^v.Flags != 0) { // it may be poison where v is not
		return nil
	}
	return found
}

// isTranslatable reports whether another instruction like v may serve some of v's users. Two freezes may differ.
func isTranslatable(v *ssa.Value) bool { return v.Op.IsPure() && v.Op != ssa.OpFreeze }

// isBelow reports whether v may be computed in or below join. Edges that cannot run are still in
// the dominator tree, so a block need not seem to be dominated by join to be below it.
func (p *Pass) isBelow(v *ssa.Value, join *ssa.Block) bool {
	return !p.dom.AvailableAbove(v, join)
}

// canRecompute reports whether [Pass.recompute] can give v's value on the edge join.Preds[i].
func (p *Pass) canRecompute(v *ssa.Value, join *ssa.Block, i, depth int) bool {
	if p.translate(v, join, i, depth) != nil {
		return true
	}
	v = p.n.Leader(v)
	if depth == maxTranslation-1 || !isTranslatable(v) || v.CanTrap() || !v.CanMove() {
		return false
	}
	for j := range v.NumOperands() {
		if !p.canRecompute(v.Operand(j), join, i, depth+1) {
			return false
		}
	}
	return true
}

// recompute is [Pass.translate] that copies, before an instruction, what it cannot find.
func (p *Pass) recompute(v *ssa.Value, join *ssa.Block, i, depth int, before *ssa.Value) *ssa.Value {
	if x := p.translate(v, join, i, depth); x != nil {
		return x
	}
	v = p.n.Leader(v)
	args := make([]*ssa.Value, v.NumOperands())
	for j := range args {
		args[j] = p.recompute(v.Operand(j), join, i, depth+1, before)
	}
	inserted := p.f.InsertCopy(v, before, args)
	p.n.Enter(inserted, args)
	return inserted
}

// edgeFrom returns the index of an edge into join from a block.
func edgeFrom(from, join *ssa.Block) int {
	for _, e := range from.Succs {
		if e.Block == join {
			return int(e.Index)
		}
	}
	return -1
}
