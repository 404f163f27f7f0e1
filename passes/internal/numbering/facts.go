package numbering

import (
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/passes/internal/simplify"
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
	block *llirext.Block
	after *llirext.Value
}

// Value returns the simplest value that is known to equal v at the instruction being asked about.
func (n *Numbering) Value(v *llirext.Value) *llirext.Value { return n.informed(n.Leader(v)) }

// maxEqualities bounds the chain of equal values that is followed.
const maxEqualities = 16

func (n *Numbering) informed(leader *llirext.Value) *llirext.Value {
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
func (n *Numbering) Relations(v *llirext.Value, to []simplify.Relation) []simplify.Relation {
	for i := n.facts.find(v.ID, n.at); i != 0 && len(to) < maxRelations; i = n.facts.entries[i].up {
		to = append(to, n.facts.entries[i].item.Relation)
	}
	return to
}

func (n *Numbering) record(v *llirext.Value, f fact, at place) {
	if v.Const == nil {
		n.facts.push(v.ID, n.facts.find(v.ID, n.at), at.block, at.after, f)
	}
}

// maxFactDepth bounds how far a condition is taken apart.
const maxFactDepth = 6

// learn notes all that follows from a condition being true or false. A branch on undef or
// poison is undefined behaviour, so the values involved are neither.
func (n *Numbering) learn(cond *llirext.Value, holds bool, at place, depth int) {
	if cond.Const != nil || depth > maxFactDepth {
		return
	}
	n.record(cond, fact{simplify.Relation{Pred: llirext.EQ, Other: n.f.Bool(holds)}, true}, at)
	operand := func(i int) *llirext.Value { return n.Leader(cond.Operand(i)) }
	isConstant := func(i int, b bool) bool { return operand(i) == n.f.Bool(b) }
	switch op := cond.Op; {
	case op == llirext.OpICmp || op == llirext.OpFCmp:
		pred := cond.Pred
		if !holds {
			pred = pred.Inverse(op)
		}
		n.learnCompare(pred, operand(0), operand(1), at, depth)
	case op == llirext.OpAnd && holds, op == llirext.OpOr && !holds, op == llirext.OpSelect && holds && isConstant(2, false):
		n.learn(operand(0), holds, at, depth+1)
		n.learn(operand(1), holds, at, depth+1)
	case op == llirext.OpSelect && !holds && isConstant(1, true):
		n.learn(operand(0), false, at, depth+1)
		n.learn(operand(2), false, at, depth+1)
	case op == llirext.OpXor && isConstant(1, true):
		n.learn(operand(0), !holds, at, depth+1)
	case cond.Is(llirext.Expect):
		n.learn(operand(1), holds, at, depth+1)
	}
}

func (n *Numbering) learnCompare(pred llirext.Pred, x, y *llirext.Value, at place, depth int) {
	if x == y {
		return
	}
	if x.Const != nil || y.Const == nil && n.older(x, y) {
		x, y, pred = y, x, pred.Swapped()
	}
	// An equal pointer may belong to another object, and 0.0 equals -0.0.
	replaces := pred == llirext.EQ && (y.Const == nil || !y.Const.Undefined && !y.Const.Traps) && (x.Type.Kind == llirext.IntType ||
		y.IsConst(llirext.ConstFloat) && y.Const.Float() != 0 && !n.f.Attrs.Has(llirext.FlushesDenormals))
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
func (n *Numbering) learnOfOperand(pred llirext.Pred, x *llirext.Value, k uint64, at place, depth int) {
	isEquality := pred == llirext.EQ || pred == llirext.NE
	switch {
	case x.Type == n.f.Module.Types.Bool && isEquality:
		n.learn(x, (k == 1) == (pred == llirext.EQ), at, depth)
	case x.Is(llirext.Expect):
		n.learnCompare(pred, n.Leader(x.Operand(1)), n.f.Number(x.Type, k), at, depth)
	case x.Op == llirext.OpZExt && pred&llirext.Signed == 0 && k <= x.Operand(0).Type.Mask(),
		x.Op == llirext.OpSExt && llirext.SignExtend(k, x.Type.Bits) == llirext.SignExtend(k, x.Operand(0).Type.Bits):
		inner := n.Leader(x.Operand(0))
		n.learnCompare(pred, inner, n.f.Number(inner.Type, k), at, depth)
	}
}

// older reports whether x is computed before y. Both are available at one place.
func (n *Numbering) older(x, y *llirext.Value) bool {
	switch {
	case !x.IsInstruction() || !y.IsInstruction():
		return y.IsInstruction() || !x.IsInstruction() && x.ID < y.ID
	case x.Block == y.Block:
		return x.Before(y)
	}
	return n.dom.Position(x.Block) < n.dom.Position(y.Block)
}

// learnEdge notes what holds when control leaves a block by its edge i, the only one to its target.
func (n *Numbering) learnEdge(from *llirext.Block, i int, at place) {
	const mostExcluded = 4
	switch term := from.Term(); {
	case term.Op == llirext.OpCondBr:
		n.learn(n.Leader(term.Operand(0)), i == 0, at, 0)
	case term.Op != llirext.OpSwitch || term.Operand(0).Type.Kind != llirext.IntType:
	case i > 0:
		n.learnCompare(llirext.EQ, n.Leader(term.Operand(0)), term.Operand(i), at, 0)
	default:
		for j := 1; j < term.NumOperands() && j <= mostExcluded; j++ {
			n.learnCompare(llirext.NE, n.Leader(term.Operand(0)), term.Operand(j), at, 0)
		}
	}
}

// EnterEdge adds the facts of the edge b.Preds[i] to those at the end of the block that it
// comes from, and turns the questions there. Undo it with [Numbering.LeaveEdge].
func (n *Numbering) EnterEdge(b *llirext.Block, i int) (mark int) {
	const mostSearched = 8
	mark = len(n.facts.entries)
	e := &b.Preds[i]
	succs := e.Block.Succs
	if n.at = e.Block.Term(); len(succs) < 2 || len(succs) > mostSearched {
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
