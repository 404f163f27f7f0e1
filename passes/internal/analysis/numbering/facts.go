package numbering

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// fact is something that a branch or an assumption shows about one value. It applies to the
// uses that its place dominates, and never makes two values one class.
type fact struct {
	simplify.Relation
	// replaces says that Other may stand for the value.
	replaces bool
}

// place is where a fact starts to hold: after an instruction, or else in the whole block.
type place struct {
	block *ssa.Block
	after *ssa.Value
}

// Value returns the simplest value that is known to equal v at the instruction being asked about.
func (n *Numbering) Value(v *ssa.Value) *ssa.Value { return n.informed(n.Leader(v)) }

// maxEqualities bounds the chain of equal values that is followed.
const maxEqualities = 16

func (n *Numbering) informed(leader *ssa.Value) *ssa.Value {
	for steps := 0; steps < maxEqualities && n.facts.has(leader.ID); steps++ {
		f := &n.facts.entries[n.facts.find(leader.ID, n.at)].item
		if !f.replaces {
			break
		}
		leader = n.Leader(f.Other)
	}
	return leader
}

// maxRelations bounds the facts about one value that are used, the nearest first.
const maxRelations = 8

// Relations appends the compares of v that hold at the instruction being asked about.
func (n *Numbering) Relations(v *ssa.Value, to []simplify.Relation) []simplify.Relation {
	for i := n.facts.find(v.ID, n.at); i != 0 && len(to) < maxRelations; i = n.facts.entries[i].up {
		to = append(to, n.facts.entries[i].item.Relation)
	}
	return to
}

func (n *Numbering) record(v *ssa.Value, f fact, at place) {
	if v.Const == nil {
		n.facts.push(v.ID, n.facts.find(v.ID, n.at), at.block, at.after, f)
	}
}

// maxFactDepth bounds how far a condition is taken apart.
const maxFactDepth = 6

// learn notes all that follows from a condition being true or false. A branch on undef or
// poison is undefined behaviour, so the values involved are neither.
func (n *Numbering) learn(cond *ssa.Value, holds bool, at place, depth int) {
	if cond.Const != nil || depth > maxFactDepth {
		return
	}
	n.record(cond, fact{simplify.Relation{Pred: ssa.PredEQ, Other: n.f.Bool(holds)}, true}, at)
	operand := func(i int) *ssa.Value { return n.Leader(cond.Operand(i)) }
	isConstant := func(i int, b bool) bool { return operand(i) == n.f.Bool(b) }
	switch op := cond.Op; {
	case op == ssa.OpICmp || op == ssa.OpFCmp:
		pred := cond.Pred
		if !holds {
			pred = pred.Inverse(op)
		}
		n.learnCompare(pred, operand(0), operand(1), at, depth)
	case op == ssa.OpAnd && holds, op == ssa.OpOr && !holds, op == ssa.OpSelect && holds && isConstant(2, false):
		n.learn(operand(0), holds, at, depth+1)
		n.learn(operand(1), holds, at, depth+1)
	case op == ssa.OpSelect && !holds && isConstant(1, true):
		n.learn(operand(0), false, at, depth+1)
		n.learn(operand(2), false, at, depth+1)
	case op == ssa.OpXor && isConstant(1, true):
		n.learn(operand(0), !holds, at, depth+1)
	case cond.Is(ssa.IntrinsicExpect):
		n.learn(operand(1), holds, at, depth+1)
	}
}

func (n *Numbering) learnCompare(pred ssa.Pred, x, y *ssa.Value, at place, depth int) {
	if x == y {
		return
	}
	if x.Const != nil || y.Const == nil && n.older(x, y) {
		x, y, pred = y, x, pred.Swapped()
	}
	// An equal pointer may belong to another object, and 0.0 equals -0.0.
	replaces := pred == ssa.PredEQ && (y.Const == nil || !y.Const.Undefined && !y.Const.Traps) && (x.Type.Kind == ssa.IntType ||
		y.IsConst(ssa.ConstFloat) && y.Const.Float() != 0 && !n.f.Attrs.Has(ssa.AttrFlushesDenormals))
	n.record(y, fact{Relation: simplify.Relation{Pred: pred.Swapped(), Other: x}}, at)
	if n.informed(x) != x { // keep the fact that replaces it in front
		return
	}
	n.record(x, fact{simplify.Relation{Pred: pred, Other: y}, replaces && n.informed(y) != x}, at)
	if k, constant := y.Int(); constant && depth < maxFactDepth {
		n.learnOfOperand(pred, x, k, at, depth+1)
	}
}

// learnOfOperand passes what is known about x and a constant on to the value that x merely widens or wraps.
func (n *Numbering) learnOfOperand(pred ssa.Pred, x *ssa.Value, k uint64, at place, depth int) {
	isEquality := pred == ssa.PredEQ || pred == ssa.PredNE
	switch {
	case x.Type == n.f.Module.Types.Bool && isEquality:
		n.learn(x, (k == 1) == (pred == ssa.PredEQ), at, depth)
	case x.Is(ssa.IntrinsicExpect):
		n.learnCompare(pred, n.Leader(x.Operand(1)), n.f.Number(x.Type, k), at, depth)
	case x.Op == ssa.OpZExt && pred&ssa.PredSigned == 0 && k <= x.Operand(0).Type.Mask(),
		x.Op == ssa.OpSExt && ssa.SignExtend(k, x.Type.Bits) == ssa.SignExtend(k, x.Operand(0).Type.Bits):
		inner := n.Leader(x.Operand(0))
		n.learnCompare(pred, inner, n.f.Number(inner.Type, k), at, depth)
	}
}

// older reports whether x is computed before y. Both are available at one place.
func (n *Numbering) older(x, y *ssa.Value) bool {
	switch {
	case !x.IsInstruction() || !y.IsInstruction():
		return y.IsInstruction() || !x.IsInstruction() && x.ID < y.ID
	case x.Block == y.Block:
		return x.Before(y)
	}
	return n.dom.Position(x.Block) < n.dom.Position(y.Block)
}

// learnEdge notes what holds when control leaves a block by its edge i, the only one to its target.
func (n *Numbering) learnEdge(from *ssa.Block, i int, at place) {
	const mostExcluded = 4
	switch term := from.Term(); {
	case term.Op == ssa.OpCondBr:
		n.learn(n.Leader(term.Operand(0)), i == 0, at, 0)
	case term.Op != ssa.OpSwitch || term.Operand(0).Type.Kind != ssa.IntType:
	case i > 0:
		n.learnCompare(ssa.PredEQ, n.Leader(term.Operand(0)), term.Operand(i), at, 0)
	default:
		for j := 1; j < term.NumOperands() && j <= mostExcluded; j++ {
			n.learnCompare(ssa.PredNE, n.Leader(term.Operand(0)), term.Operand(j), at, 0)
		}
	}
}

// EnterEdge adds the facts of the edge b.Preds[i] to those at the end of the block that it
// comes from, and turns the questions there. Undo it with [Numbering.LeaveEdge].
func (n *Numbering) EnterEdge(b *ssa.Block, i int) (mark int) {
	const mostSearched = 8
	mark = len(n.facts.entries)
	e := &b.Preds[i]
	succs := e.Block.Succs
	n.at = e.Block.Term()
	if len(succs) < 2 || len(succs) > mostSearched {
		return mark
	}
	for j := range succs {
		if succs[j].Block == b && j != int(e.Index) { // a phi cannot tell the two edges apart
			return mark
		}
	}
	n.learnEdge(e.Block, int(e.Index), place{block: e.Block})
	return mark
}

// LeaveEdge undoes [Numbering.EnterEdge].
func (n *Numbering) LeaveEdge(mark int) { n.facts.truncate(mark) }
