package simplifycfg

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// joinConditions makes one branch of two that share a successor and test the same value, for instcombine to make
// one compare of the two. Other pairs execute more instructions when joined.
//
//	br %c, %second, %common
//	second: br %d, %other, %common          br (%c && %d), %other, %common
func (p *Pass) joinConditions(b *ssa.Block) bool {
	for i, out := range b.Succs {
		second, common := out.Block, b.Succs[1-i]
		if second.Term().Op != ssa.OpCondBr || second == b || len(second.Preds) != 1 {
			continue
		}
		j := slices.IndexFunc(second.Succs, func(e ssa.Edge) bool { return e.Block == common.Block })
		if j < 0 || second.Succs[1-j].Block == common.Block || !p.worthJoining(b, second, common, second.Succs[j]) {
			continue
		}
		p.join(b, i, 1-j)
		return true
	}
	return false
}

func (p *Pass) worthJoining(b, second *ssa.Block, common, again ssa.Edge) bool {
	first, last := b.Term(), second.Term()
	if first.Has(ssa.MDProf) || last.Has(ssa.MDProf) || p.mixesLoops(b, second) {
		return false
	}
	x := subject(last.Operand(0))
	return x != nil && x == subject(first.Operand(0)) && p.armCost(second) <= joinBudget && selectsCost(common, again) == 0
}

// subject returns the value that a condition compares with a constant, perhaps after widening it or adding to it, or nil.
func subject(condition *ssa.Value) *ssa.Value {
	if condition.Op != ssa.OpICmp || condition.Operand(1).Const == nil {
		return nil
	}
	x := condition.Operand(0)
	if x.Op == ssa.OpAdd && x.Operand(1).Const != nil {
		x = x.Operand(0)
	}
	if x.Op == ssa.OpZExt || x.Op == ssa.OpSExt {
		x = x.Operand(0)
	}
	return x
}

// join makes b branch to edge j of the block on its edge i, if both branches would go that way.
func (p *Pass) join(b *ssa.Block, i, j int) {
	second := b.Succs[i].Block
	term := b.Term()
	p.ed.Remarkf(second.Term(), "branch joined with %s", term)
	p.speculate(second, b)
	c, d, build := term.Operand(0), second.Term().Operand(0), p.ed.Before(term)
	if i != j {
		d = p.invert(d, build)
	}
	// A select, unlike "and" and "or", hides a second condition that is poison where it was not looked at.
	var joined *ssa.Value
	if i == 0 {
		joined = build.Select(c, d, p.ed.Bool(false))
	} else {
		joined = build.Select(c, p.ed.Bool(true), d)
	}
	var targets [2]ssa.Target
	targets[i], targets[1-i] = ssa.Existing(second, j), ssa.Existing(b, 1-i)
	hints := cmp.Or(term.LoopHints(), second.Term().LoopHints())
	p.ed.SetLoopHints(p.ed.Terminate(b, ssa.OpCondBr, []*ssa.Value{joined}, targets[:], term), hints)
	p.remove(second)
	p.ed.NoteChange()
}

// invert returns the opposite of the condition of a branch that is about to go.
func (p *Pass) invert(condition *ssa.Value, build ssa.Builder) *ssa.Value {
	if !condition.Op.IsCompare() || !condition.HasOneUse() {
		return build.Not(condition)
	}
	p.ed.SetPred(condition, condition.Pred.Inverse(condition.Op))
	p.ed.HideFromDebugInfo(condition)
	return condition
}
