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
	// prohibitive is the cost of what may not be speculated at all.
	prohibitive = 100
)

// speculationCost estimates the machine instructions that v takes, if it may run where it did not.
func (p *Pass) speculationCost(v *ssa.Value) int {
	const slowest = 4 // cycles; a branch that is predicted well beats anything slower
	cost := p.ed.Target().Cost(v)
	if cost.Time > slowest || v.Memory() != 0 || !p.ed.Motion().CanSpeculate(v, v.Block.Preds[0].Block.Term()) {
		return prohibitive
	}
	return cost.Size
}

// armCost returns what it costs to run a block that has one edge in, up to its terminator, before that edge.
func (p *Pass) armCost(arm *ssa.Block) (cost int) {
	const longest = 8 // instructions, even if they cost nothing
	if len(arm.Preds) != 1 || arm.AddressTaken {
		return prohibitive
	}
	count := 0
	for v := arm.First(); v != arm.Term(); v = v.Next() {
		cost += p.speculationCost(v)
		count++
		if cost >= prohibitive || count > longest {
			return prohibitive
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
	const odds = 99
	weights := p.ed.Weights(term)
	return weights != nil && slices.Max(weights) > odds*slices.Min(weights)
}

// selectsCost returns what it costs to choose between the inputs that two edges bring the phis of their block.
func selectsCost(yes, no ssa.Edge) (cost int) {
	for phi := range yes.Block.Phis() {
		x, y := phi.Operand(int(yes.Index)), phi.Operand(int(no.Index))
		switch {
		case x == y:
		case !phi.Type.CanBePhi() || x.Type != y.Type || x.Const != nil && x.Const.Traps || y.Const != nil && y.Const.Traps:
			return prohibitive
		case phi.Type.IsAggregate():
			cost += max(len(phi.Type.Fields), int(min(phi.Type.Len, prohibitive)))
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
