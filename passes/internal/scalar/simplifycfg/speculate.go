package simplifycfg

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// The budgets of speculation, in machine instructions.
const (
	// flattenBudget is for both arms of a branch and the selects that follow.
	flattenBudget = 3
	// joinBudget is for a second condition.
	joinBudget = 2
	tooDear    = 100
)

// speculationCost estimates the machine instructions that v takes, if it may run where it did not.
func (p *Pass) speculationCost(v *ssa.Value) int {
	const slowest = 4 // cycles; a branch that is predicted well beats anything slower
	cost := p.ed.Target().Cost(v)
	if cost.Time > slowest || v.Memory() != 0 || !p.ed.Motion().CanSpeculate(v, v.Block.Preds[0].Block.Term()) {
		return tooDear
	}
	return cost.Size
}

// armCost returns what it costs to run a block that has one edge in, up to its terminator, before that edge.
func (p *Pass) armCost(arm *ssa.Block) (cost int) {
	const longest = 8
	if len(arm.Preds) != 1 || arm.AddressTaken {
		return tooDear
	}
	count := 0
	for v := arm.First(); v != arm.Term(); v = v.Next() {
		cost += p.speculationCost(v)
		count++
		if cost >= tooDear || count > longest {
			return tooDear
		}
	}
	return cost
}

// speculate moves a block's instructions, but for its terminator, to the end of another.
func (p *Pass) speculate(arm, to *ssa.Block) {
	for v := arm.First(); v != arm.Term(); v = arm.First() {
		p.ed.Move(v, to.Term())
		p.ed.Speculate(v)
	}
}

// isPredictable reports whether a branch's weights say that it nearly always goes one way.
func (p *Pass) isPredictable(term *ssa.Value) bool {
	weights := p.ed.Weights(term)
	return weights != nil && slices.Max(weights) > 99*slices.Min(weights)
}

// selectsCost returns what it costs to choose between the inputs that two edges bring the phis of their block.
func selectsCost(yes, no ssa.Edge) (cost int) {
	for phi := range yes.Block.Phis() {
		x, y := phi.Operand(int(yes.Index)), phi.Operand(int(no.Index))
		switch {
		case x == y:
		case !phi.Type.CanBePhi() || x.Type != y.Type || x.Const != nil && x.Const.Traps || y.Const != nil && y.Const.Traps:
			return tooDear
		case phi.Type.IsAggregate():
			cost += max(len(phi.Type.Fields), int(min(phi.Type.Len, tooDear)))
		default:
			cost++
		}
	}
	return cost
}

// choose returns x if a branch's condition holds and y if not, computed before the branch.
func (p *Pass) choose(term, x, y *ssa.Value) *ssa.Value {
	condition := term.Operand(0)
	switch {
	case x == y || y.IsConst(ssa.ConstPoison):
		return x
	case x.IsConst(ssa.ConstPoison):
		return y
	case isTrue(x) && y.IsZero():
		return condition
	}
	spec := ssa.Spec{Op: ssa.OpSelect, Type: x.Type, Attachments: term.Attachments.Only(ssa.MDProf)}
	return p.ed.Before(term).Insert(spec, condition, x, y)
}

// flatten turns a diamond or a triangle with cheap arms into selects.
func (p *Pass) flatten(b *ssa.Block) bool {
	var arms [2]*ssa.Block
	ends, cost := [2]ssa.Edge(b.Succs), 0
	for i, out := range b.Succs {
		if arm := out.Block; len(arm.Preds) == 1 && arm.Term().Op == ssa.OpBr && arm != b {
			arms[i], ends[i] = arm, arm.Succs[0]
		}
	}
	if ends[0].Block != ends[1].Block {
		return false
	}
	for _, arm := range arms {
		if arm != nil {
			cost += p.armCost(arm)
		}
	}
	term, join := b.Term(), ends[0].Block
	tooMuch := cost > flattenBudget || cost > 0 && p.isPredictable(term) || cost+selectsCost(ends[0], ends[1]) > flattenBudget
	if tooMuch || decidesBranch(ends) || steersDispatch(ends) {
		return false
	}
	p.ed.Remarkf(term, "branch removed: its ways are cheap enough to run both")
	for _, arm := range arms {
		if arm != nil {
			p.speculate(arm, b)
		}
	}
	for phi := range join.Phis() {
		x := p.choose(term, phi.Operand(int(ends[0].Index)), phi.Operand(int(ends[1].Index)))
		if x.Op == ssa.OpSelect && x.Next() == term && !x.IsUsed() {
			p.ed.AddFlags(x, phi.Flags)
		}
		p.ed.SetOperand(phi, int(ends[0].Index), x)
	}
	last, condition := join.Preds[ends[0].Index], term.Operand(0)
	hints := cmp.Or(last.Block.Term().LoopHints(), join.Preds[ends[1].Index].Block.Term().LoopHints())
	p.ed.SetLoopHints(p.ed.Terminate(b, ssa.OpBr, nil, []ssa.Target{ssa.Existing(last.Block, int(last.Index))}, term), hints)
	for _, arm := range arms {
		if arm != nil {
			p.remove(arm)
		}
	}
	p.ed.RemoveUnused(condition, "")
	p.ed.NoteChange()
	return true
}

// steersDispatch reports whether two edges bring different pointers to where many ways meet, as the jump of an interpreter does.
// After a select, the fetch of the next instruction would wait for the condition. After a branch it is predicted.
func steersDispatch(ends [2]ssa.Edge) bool {
	const manyWays = 8
	for phi := range ends[0].Block.Phis() {
		if phi.Type.Kind != ssa.PointerType || phi.Operand(int(ends[0].Index)) == phi.Operand(int(ends[1].Index)) {
			continue
		}
		merged := phi
		if phi.HasOneUse() && phi.AnyUser().Op == ssa.OpPhi && phi.NumOperands() < manyWays {
			merged = phi.AnyUser()
		}
		if merged.NumOperands() >= manyWays {
			return true
		}
	}
	return false
}

// decidesBranch reports whether just one of two edges brings a constant to a phi that their block branches on.
// Threading that edge is better than a select.
func decidesBranch(ends [2]ssa.Edge) bool {
	join := ends[0].Block
	term := join.Term()
	if term.Op != ssa.OpCondBr && term.Op != ssa.OpSwitch {
		return false
	}
	tested := term.Operand(0)
	if tested.Op == ssa.OpICmp && tested.Operand(1).Const != nil {
		tested = tested.Operand(0)
	}
	if tested.Op != ssa.OpPhi || tested.Block != join {
		return false
	}
	return (tested.Operand(int(ends[0].Index)).Const == nil) != (tested.Operand(int(ends[1].Index)).Const == nil)
}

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
