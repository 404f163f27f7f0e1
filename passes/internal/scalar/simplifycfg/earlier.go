package simplifycfg

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// caseSet is the numbers that a value may be: those listed, or all others.
type caseSet struct {
	listed []switchCase // sorted
	others bool
}

func (s caseSet) has(n *ssa.Value) bool {
	_, found := slices.BinarySearchFunc(s.listed, switchCase{value: n}, byValue)
	return found != s.others
}

// soleSource returns the block that all edges into b come from, or nil.
func soleSource(b *ssa.Block) *ssa.Block {
	if len(b.Preds) == 0 || len(b.Preds) > manyEdges {
		return nil
	}
	from := b.Preds[0].Block
	if slices.ContainsFunc(b.Preds, func(in ssa.Edge) bool { return in.Block != from }) {
		return nil
	}
	return from
}

// earlierCases returns what a test of x against constants, a few blocks before b, leaves x to be in b.
// GVN knows that only for an edge with one case.
func (p *Pass) earlierCases(b *ssa.Block, x *ssa.Value) caseSet {
	const farthest, mostCases = 4, 256
	set := caseSet{others: true}
	for steps := 0; steps < farthest && !x.HasOneUse() && x.Block != b; steps++ {
		from := soleSource(b)
		if from == nil || len(from.Succs) > mostCases {
			break
		}
		if testedValue(from.Term()) == x {
			p.cases = p.cases[:0]
			if y, fallback := p.equalityTest(from); y != nil {
				set.others = from.Succs[fallback].Block == b
				p.earlier = append(p.earlier[:0], p.cases...)
				set.listed = slices.DeleteFunc(p.earlier, func(c switchCase) bool { return (c.edge().Block == b) == set.others })
				slices.SortFunc(set.listed, byValue)
				break
			}
		}
		b = from
	}
	return set
}

// testedValue returns what a switch, or a branch on a compare with a constant, looks at, or nil.
func testedValue(term *ssa.Value) *ssa.Value {
	switch {
	case term.Op == ssa.OpSwitch:
		return term.Operand(0)
	case term.Op == ssa.OpCondBr && term.Operand(0).Op == ssa.OpICmp && term.Operand(0).Operand(1).IsConst(ssa.ConstInt):
		return term.Operand(0).Operand(0)
	}
	return nil
}

// foldRepeatedTest folds a branch on a compare that an earlier switch has decided.
func (p *Pass) foldRepeatedTest(b *ssa.Block) bool {
	x := testedValue(b.Term())
	if x == nil || !x.Type.IsInt() {
		return false
	}
	set, compare := p.earlierCases(b, x), b.Term().Operand(0)
	always := func(pred ssa.Pred) bool {
		if set.others {
			return pred == ssa.PredNE && !set.has(compare.Operand(1))
		}
		return !slices.ContainsFunc(set.listed, func(c switchCase) bool { return !p.holds(pred, c.value, compare.Operand(1)) })
	}
	for way, pred := range [...]ssa.Pred{compare.Pred, compare.Pred.Inverse(ssa.OpICmp)} {
		if always(pred) {
			p.ed.Remarkf(b.Term(), "branch folded: an earlier test of %s decides it", x)
			p.jump(b, way)
			return true
		}
	}
	return false
}
