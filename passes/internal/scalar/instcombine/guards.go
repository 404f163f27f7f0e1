package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// guards are the compares that the nearest branches have decided on the way to a block. They are a [simplify.Env].
type guards struct {
	block *ssa.Block
	tests []guard
}

type guard struct {
	test  *ssa.Value
	holds bool
}

// guardsHere returns the guards of [Pass.at].
func (p *Pass) guardsHere() []guard {
	const farthest = 8
	g := &p.guards
	if g.block == p.at.Block {
		return g.tests
	}
	g.block, g.tests = p.at.Block, g.tests[:0]
	b := g.block
	for i := 0; i < farthest && b != nil; i++ {
		if len(b.Preds) == 1 && b.Preds[0].Block.Term().Op == ssa.OpCondBr {
			g.add(b.Preds[0].Block.Term().Operand(0), b.Preds[0].Index == 0, 0)
		}
		b = p.dom.Parent(b)
	}
	return g.tests
}

func (g *guards) add(cond *ssa.Value, holds bool, depth int) {
	const deepest = 3
	if cond.Op == ssa.OpICmp {
		g.tests = append(g.tests, guard{cond, holds})
	}
	if op, x, y, ok := logicOf(cond); ok && holds == (op == ssa.OpAnd) && depth < deepest {
		g.add(x, holds, depth+1)
		g.add(y, holds, depth+1)
	}
}

func (*guards) Value(v *ssa.Value) *ssa.Value { return v }
func (*guards) Flags(v *ssa.Value) ssa.Flags  { return v.Flags }

func (g *guards) Relations(v *ssa.Value, to []simplify.Relation) []simplify.Relation {
	for _, known := range g.tests {
		if known.test.Operand(0) != v {
			continue
		}
		pred := known.test.Pred
		if !known.holds {
			pred = pred.Inverse(ssa.OpICmp)
		}
		to = append(to, simplify.Relation{Pred: pred, Other: known.test.Operand(1)})
	}
	return to
}

// isNonNegativeHere reports whether v is sure not to be negative where [Pass.at] uses it.
func (p *Pass) isNonNegativeHere(v *ssa.Value) bool {
	p.guardsHere()
	return p.guarded.Bounds(v).SMin >= 0
}
