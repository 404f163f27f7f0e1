// Package facts says what holds at a place in a function.
//
//	br i1 (%i < %n), %a, ...
//	a:  assume(%n <= %size)
//	    %ok = icmp ult %i, %size                is true
//
// A [Table] has the compares that branches, switches and assumptions have decided. Those always hold: a branch on poison
// is undefined behaviour. A [Comparer] decides a compare from the table and from ranges, in a few steps. An [Analysis]
// goes further: it chains facts through sums and differences, and finds what holds in every iteration of a loop.
// Flags take part in that, so its answers hold only unless an operand is poison, as [Verdict] says.
package facts

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/analysis/scoped"
)

// Table holds the facts of one function. Its client fills it in the preorder of the dominator tree, and may rewind it.
type Table struct {
	// View has the leaders of the values that facts are about.
	linear.View
	// At is the instruction that questions are about.
	At *ssa.Value

	f     *ssa.Func
	dom   *cfg.Tree
	facts scoped.Table[fact] // by value ID
	// version changes whenever the facts do.
	version int
}

// fact is something that is known about one value. It never makes two values one class.
type fact struct {
	ranges.Relation
	// replaces says that Other may stand for the value.
	replaces bool
}

// place is where a fact starts to hold: after an instruction, or else in the whole block.
type place struct {
	block *ssa.Block
	after *ssa.Value
}

// Mark is how much a table held at some time.
type Mark = int32

// Reset empties the table.
func (t *Table) Reset(f *ssa.Func, dom *cfg.Tree, view linear.View) {
	t.f, t.dom, t.View = f, dom, view
	t.facts.Reset(dom, 2*f.NumBlocks())
}

// Mark returns the point to which [Table.Rewind] may later go back.
func (t *Table) Mark() Mark { return t.facts.Mark() }

// Rewind takes back what was learnt since a mark.
func (t *Table) Rewind(mark Mark) {
	t.facts.Rewind(mark)
	t.version++
}

// Knows reports whether there is a fact about v anywhere.
func (t *Table) Knows(v *ssa.Value) bool { return t.facts.Has(v.ID) }

// isTested reports whether there is a fact about v that holds here.
func (t *Table) isTested(v *ssa.Value) bool { return t.facts.Find(v.ID, t.At) != 0 }

// maxEqualities bounds the chain of equal values that is followed.
const maxEqualities = 16

// Simplest returns the simplest value that is known to equal a leader.
func (t *Table) Simplest(leader *ssa.Value) *ssa.Value {
	for steps := 0; steps < maxEqualities && t.facts.Has(leader.ID); steps++ {
		f := &t.facts.At(t.facts.Find(leader.ID, t.At)).Item
		if !f.replaces {
			break
		}
		leader = t.Leader(f.Other)
	}
	return leader
}

// maxRelations bounds the facts about one value that are used, the nearest first.
const maxRelations = 8

// Relations appends the compares that hold of v.
func (t *Table) Relations(v *ssa.Value, to []ranges.Relation) []ranges.Relation {
	for i, count := t.facts.Find(v.ID, t.At), 0; i != 0 && count < maxRelations; count++ {
		entry := t.facts.At(i)
		if other := entry.Item.Other; other.Block != nil || !other.IsInstruction() { // a pass may have removed it
			to = append(to, entry.Item.Relation)
		}
		i = entry.Up
	}
	return to
}

func (t *Table) record(v *ssa.Value, pred ssa.Pred, other *ssa.Value, replaces bool, at place) {
	if v.Const == nil {
		t.version++
		t.facts.Push(v.ID, t.facts.Find(v.ID, t.At), at.block, at.after, fact{ranges.Relation{Pred: pred, Other: other}, replaces})
	}
}

// LearnEdge notes what holds in a block that is entered only by its edge i.
func (t *Table) LearnEdge(b *ssa.Block, i int) {
	t.At = b.First()
	t.learnEdge(b.Preds[i], place{block: b})
}

// LearnAssumption notes what holds after a call of llvm.assume.
func (t *Table) LearnAssumption(call *ssa.Value) {
	t.At = call.Next() // so that a second fact about a value is chained to the first
	t.learn(t.Leader(call.Operand(1)), true, place{call.Block, call}, 0)
	t.At = call
}

// EnterEdge adds the facts of the edge b.Preds[i] to those at the end of the block that it
// comes from, and turns the questions there. Rewind to the mark before asking about another place.
func (t *Table) EnterEdge(b *ssa.Block, i int) Mark {
	const mostSearched = 8 // edges of a switch, since each question about one searches them all
	mark, in := t.Mark(), b.Preds[i]
	succs := in.Block.Succs
	t.At = in.Block.Term()
	if len(succs) < 2 || len(succs) > mostSearched {
		return mark
	}
	for j := range succs {
		if succs[j].Block == b && j != int(in.Index) { // a phi cannot tell the two edges apart
			return mark
		}
	}
	t.learnEdge(in, place{block: in.Block})
	return mark
}

// suppose adds what follows from a condition, for the questions about t.At. Rewind to the mark before asking about another place.
func (t *Table) suppose(cond *ssa.Value, holds bool) Mark {
	mark := t.Mark()
	t.learn(cond, holds, place{block: t.At.Block}, 0)
	return mark
}

// learnEdge notes what holds when control takes an edge, as its target lists it.
func (t *Table) learnEdge(in ssa.Edge, at place) {
	const mostExcluded = 4 // cases that a default is known to differ from: more would push other facts past maxRelations
	switch term := in.Block.Term(); {
	case term.Op == ssa.OpCondBr:
		t.learn(t.Leader(term.Operand(0)), in.Index == 0, at, 0)
	case term.Op != ssa.OpSwitch || term.Operand(0).Type.Kind != ssa.IntType:
	case in.Index > 0:
		t.learnCompare(ssa.PredEQ, t.Leader(term.Operand(0)), term.Operand(int(in.Index)), at, 0)
	default:
		for j := 1; j < term.NumOperands() && j <= mostExcluded; j++ {
			t.learnCompare(ssa.PredNE, t.Leader(term.Operand(0)), term.Operand(j), at, 0)
		}
	}
}

// maxFactDepth bounds how far a condition is taken apart.
const maxFactDepth = 6

// learn notes all that follows from a condition being true or false. A branch on undef or
// poison is undefined behaviour, so the values involved are neither.
func (t *Table) learn(cond *ssa.Value, holds bool, at place, depth int) {
	if cond.Const != nil || depth > maxFactDepth {
		return
	}
	t.record(cond, ssa.PredEQ, t.f.Bool(holds), true, at)
	operand := func(i int) *ssa.Value { return t.Leader(cond.Operand(i)) }
	isConstant := func(i int, b bool) bool { return operand(i) == t.f.Bool(b) }
	switch op := cond.Op; {
	case op == ssa.OpICmp || op == ssa.OpFCmp:
		pred := cond.Pred
		if !holds {
			pred = pred.Inverse(op)
		}
		t.learnCompare(pred, operand(0), operand(1), at, depth)
	case op == ssa.OpAnd && holds, op == ssa.OpOr && !holds, op == ssa.OpSelect && holds && isConstant(2, false):
		t.learn(operand(0), holds, at, depth+1)
		t.learn(operand(1), holds, at, depth+1)
	case op == ssa.OpSelect && !holds && isConstant(1, true):
		t.learn(operand(0), false, at, depth+1)
		t.learn(operand(2), false, at, depth+1)
	case op == ssa.OpXor && isConstant(1, true):
		t.learn(operand(0), !holds, at, depth+1)
	case cond.Is(ssa.IntrinsicExpect):
		t.learn(operand(1), holds, at, depth+1)
	}
}

func (t *Table) learnCompare(pred ssa.Pred, x, y *ssa.Value, at place, depth int) {
	if x == y {
		return
	}
	if x.Const != nil || y.Const == nil && t.older(x, y) {
		x, y, pred = y, x, pred.Swapped()
	}
	t.record(y, pred.Swapped(), x, false, at)
	if t.Simplest(x) != x { // keep the fact that replaces it in front
		return
	}
	t.record(x, pred, y, pred == ssa.PredEQ && t.standsFor(y, x) && t.Simplest(y) != x, at)
	if k, constant := y.Int(); constant && depth < maxFactDepth {
		t.learnOfOperand(pred, x, k, at, depth+1)
	}
}

// standsFor reports whether y may replace a value that it equals. An equal pointer may belong to another object, and 0.0 equals -0.0.
func (t *Table) standsFor(y, x *ssa.Value) bool {
	if y.Const != nil && (y.Const.Undefined || y.Const.Traps) {
		return false
	}
	return x.Type.Kind == ssa.IntType || y.IsConst(ssa.ConstFloat) && y.Const.Float() != 0 && !t.f.Attrs.Has(ssa.AttrFlushesDenormals)
}

// learnOfOperand passes what is known about x and a constant on to the value that x merely widens or wraps.
func (t *Table) learnOfOperand(pred ssa.Pred, x *ssa.Value, k uint64, at place, depth int) {
	switch {
	case x.Type.IsBool() && pred.IsEquality():
		t.learn(x, (k == 1) == (pred == ssa.PredEQ), at, depth)
	case x.Is(ssa.IntrinsicExpect):
		t.learnCompare(pred, t.Leader(x.Operand(1)), t.f.Number(x.Type, k), at, depth)
	case x.Op == ssa.OpZExt && pred&ssa.PredSigned == 0 && k <= x.Operand(0).Type.Mask(),
		x.Op == ssa.OpSExt && ssa.SignExtend(k, x.Type.Bits) == ssa.SignExtend(k, x.Operand(0).Type.Bits):
		inner := t.Leader(x.Operand(0))
		t.learnCompare(pred, inner, t.f.Number(inner.Type, k), at, depth)
	}
}

// older reports whether x is computed before y. Both are available at one place, or have been removed.
func (t *Table) older(x, y *ssa.Value) bool {
	switch {
	case x.Block == nil || y.Block == nil:
		return y.Block != nil || x.Block == nil && x.ID < y.ID
	case x.Block == y.Block:
		return x.Before(y)
	}
	return t.dom.Position(x.Block) < t.dom.Position(y.Block)
}

// Informed is a table as a [ranges.Env] in which each value is the simplest that it is known to equal.
type Informed struct{ *Table }

// Leader returns that value.
func (e Informed) Leader(v *ssa.Value) *ssa.Value { return e.Simplest(e.View.Leader(v)) }
