package facts

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/analysis/scoped"
)

// Analysis is the table of a whole function as it is written, and all that can be proved from it.
//
// Its facts stay true under any edit that keeps the graph, and the meaning and the flags of each value.
type Analysis struct {
	Table Table

	comparer Comparer
	// switches has, by the ID of a selector, the blocks that only its switch leads to.
	switches scoped.Table[*ssa.Block]
	// invariants has what holds for a header's phi in every iteration. A loop's are found when a proof in it first needs them.
	invariants map[*ssa.Value][]ranges.Relation
	examined   []bool // by the ID of a header
	prover     prover
}

// env is an analysis as a [ranges.Env].
type env struct {
	linear.AsWritten
	a *Analysis
}

func (e env) Relations(v *ssa.Value, to []ranges.Relation) []ranges.Relation {
	to = e.a.Table.Relations(v, to)
	if v.Op == ssa.OpPhi {
		to = append(to, e.a.invariants[v]...)
	}
	return to
}

// Build finds the facts of a function, and reuses the memory of the last.
func (a *Analysis) Build(f *ssa.Func, dom *cfg.Tree) {
	a.Table.Reset(f, dom, linear.AsWritten{})
	a.switches.Reset(dom, 0)
	a.comparer.Reset(f, env{a: a})
	a.comparer.Thorough, a.prover.Analysis = true, a
	a.invariants, a.examined = slab.Emptied(a.invariants), slab.Zeroed(a.examined, f.NumBlocks())
	assumes := f.Module.Find("llvm.assume") != nil
	for _, b := range dom.Order() {
		a.learnEntry(b)
		for v := b.FirstNonPhi(); assumes && v != nil; v = v.Next() {
			if v.Is(ssa.IntrinsicAssume) {
				a.Table.LearnAssumption(v)
			}
		}
	}
}

// learnEntry notes what holds in a block because all ways into it come from one other.
func (a *Analysis) learnEntry(b *ssa.Block) {
	first, ways := 0, 0
	for i, in := range b.Preds {
		switch {
		case len(b.Preds) > 1 && a.Table.dom.Dominates(b, in.Block):
		case ways == 0:
			first, ways = i, 1
		case in.Block != b.Preds[first].Block:
			return
		default:
			ways++
		}
	}
	if ways == 0 {
		return
	}
	if ways == 1 {
		a.Table.LearnEdge(b, first)
	}
	if in := b.Preds[first]; in.Block.Term().Op == ssa.OpSwitch && (ways > 1 || in.Index == 0) {
		selector := in.Block.Term().Operand(0)
		a.switches.Push(selector.ID, a.switches.Find(selector.ID, b.First()), b, nil, b)
	}
}

// maxUses bounds the uses of a value among which one with facts is looked for.
const maxUses = 12

// Range returns that of an integer of at most 64 bits, just before an instruction.
func (a *Analysis) Range(at, v *ssa.Value) ranges.Range {
	a.Table.At = at
	r, seen := a.comparer.Range(v), 0
	for u := range v.Uses() { // a test of v & mask tells those bits
		if seen++; seen > maxUses || v.Const != nil {
			break
		}
		if masked := u.User(); masked.Op == ssa.OpAnd && a.Table.Knows(masked) {
			mask, constant := masked.Operand(1).Int()
			if bits, known := a.Table.Simplest(masked).Int(); constant && known {
				r.Zero, r.One = r.Zero|mask&^bits, r.One|mask&bits
				r = r.Tightened(v.Type)
			}
		}
	}
	return r
}

// DecideOnEdge decides a compare of scalars, in a few steps, for when control takes the edge b.Preds[i].
func (a *Analysis) DecideOnEdge(b *ssa.Block, i int, pred ssa.Pred, x, y *ssa.Value) Verdict {
	defer a.Table.Rewind(a.Table.EnterEdge(b, i))
	return a.comparer.Compare(pred, x, y)
}

// Decide works out a compare of scalars just before an instruction, as far as a brief search can.
func (a *Analysis) Decide(at *ssa.Value, pred ssa.Pred, x, y *ssa.Value) Verdict {
	if x.Const != nil {
		x, y, pred = y, x, pred.Swapped()
	}
	if a.isCounter(x) || a.isCounter(y) {
		a.findInvariants(a.Table.dom.Loop(at.Block))
	}
	a.turnTo(at)
	if verdict := a.comparer.Compare(pred, x, y); verdict != Undecided {
		return verdict
	}
	if y.IsConst(ssa.ConstInt) && a.switches.Has(x.ID) {
		if verdict := a.byCases(at, pred, x, y); verdict != Undecided {
			return verdict
		}
	}
	switch {
	case !a.isRelated(x) && (pred.IsEquality() || !a.isRelated(y)):
		return Undecided
	case a.prover.compares(pred, x, y, brief):
		return TrueUnlessPoison
	case a.prover.compares(pred.Inverse(ssa.OpICmp), x, y, brief):
		return FalseUnlessPoison
	}
	return Undecided
}

// isRelated reports whether a value, or the one that it adds a constant to, is known to compare with another that is no constant.
// Without that a brief search hardly ever finds more than the ranges did.
func (a *Analysis) isRelated(v *ssa.Value) bool {
	base, _, _ := linear.Addend(linear.AsWritten{}, v)
	return hasVariableFact(a.comparer.Direct(v)) || base != v && hasVariableFact(a.comparer.Direct(base))
}

// Holds reports whether "x pred y" is true just before an instruction, unless one of the two is poison.
// It searches further than [Analysis.Decide].
func (a *Analysis) Holds(at *ssa.Value, pred ssa.Pred, x, y *ssa.Value) bool {
	a.moveTo(at)
	return a.holds(pred, x, y, thorough)
}

func (a *Analysis) holds(pred ssa.Pred, x, y *ssa.Value, budget effort) bool {
	if x.Const != nil {
		x, y, pred = y, x, pred.Swapped()
	}
	if verdict := a.comparer.Compare(pred, x, y); verdict != Undecided {
		return verdict == TrueUnlessPoison
	}
	return a.prover.compares(pred, x, y, budget)
}

// IsNonNegative reports whether an integer is not negative just before an instruction, unless it is poison.
func (a *Analysis) IsNonNegative(at, x *ssa.Value) bool {
	a.moveTo(at)
	a.prover.everyUse = true
	defer func() { a.prover.everyUse = false }()
	return a.holds(ssa.PredSigned|atLeast, x, a.Table.f.Zero(x.Type), thorough)
}

// NeverWraps reports whether an addition, a subtraction or a multiplication just before an instruction would not wrap in a sense.
func (a *Analysis) NeverWraps(at *ssa.Value, op ssa.Op, sense linear.Extension, x, y *ssa.Value) bool {
	a.moveTo(at)
	if x.Type.IsInt() && ranges.NeverWraps(op, a.comparer.Range(x), a.comparer.Range(y), x.Type)&sense.Flag() != 0 {
		return true
	}
	if x.Const != nil && op.IsCommutative() {
		x, y = y, x
	}
	sum := linear.Sum{X: linear.Term{Value: x, Scale: 1, Extend: sense}, Y: linear.Term{Value: y, Scale: 1, Extend: sense}}
	switch op {
	case ssa.OpSub:
		sum.Y.Scale = -1
	case ssa.OpMul:
		factor, constant := sum.Y.Constant()
		if !constant || factor < 0 && sense == linear.Unsigned {
			return false
		}
		sum.X.Scale, sum.Y = factor, linear.Term{}
	}
	a.prover.everyUse = true
	defer func() { a.prover.everyUse = false }()
	return a.prover.start(thorough).fits(&sum, x.Type, sense, 0)
}

// Fits reports whether a sum that [linear.Open] made of v is true although v lacks the flag for that.
func (a *Analysis) Fits(v *ssa.Value, sum linear.Sum, sense linear.Extension) bool {
	a.moveTo(v)
	return a.prover.start(thorough).fits(&sum, v.Type, sense, 0)
}

// isCounter reports whether a value is a phi of a loop's header, or a cast of one. Only then are a loop's invariants worth a brief search.
func (a *Analysis) isCounter(v *ssa.Value) bool {
	if v.Op.IsCast() {
		v = v.Operand(0)
	}
	if v.Op != ssa.OpPhi {
		return false
	}
	loop := a.Table.dom.Loop(v.Block)
	return loop != nil && loop.Header == v.Block
}

// moveTo is [Analysis.turnTo] with the invariants of the loops there.
func (a *Analysis) moveTo(at *ssa.Value) {
	a.findInvariants(a.Table.dom.Loop(at.Block))
	a.turnTo(at)
}

// turnTo has the questions be about an instruction.
func (a *Analysis) turnTo(at *ssa.Value) {
	a.Table.At = at
	a.Table.version++ // the function may have been edited
}

// Bounds returns the compares that are known of a value just before an instruction, for a remark.
func (a *Analysis) Bounds(at, v *ssa.Value) []ranges.Relation {
	a.moveTo(at)
	return a.comparer.Env.Relations(v, nil)
}
