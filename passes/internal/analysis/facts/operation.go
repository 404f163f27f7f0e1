package facts

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// This file bounds a value by the operation that computes it.

func (p *prover) byOperation(g goal) bool {
	v := g.Value
	if divisor, sense := quotient(v); divisor > 0 && p.byQuotient(g, divisor, sense) {
		return true
	}
	switch v.Op {
	case ssa.OpPhi:
		return p.byEdges(g)
	case ssa.OpSelect:
		return v.Operand(0).Type.IsBool() && p.byCase(g, v.Operand(0), true, v.Operand(1)) && p.byCase(g, v.Operand(0), false, v.Operand(2))
	case ssa.OpGEP:
		return p.byOffset(g)
	case ssa.OpPtrToInt:
		pointer := v.Operand(0)
		isAddress := pointer.Type.Bits == v.Type.Bits && !p.Table.f.Module.Layout.NonIntegral(pointer.Type)
		return isAddress && p.mayRead(g, linear.Unsigned) && p.tryValue(g, pointer, linear.Unsigned, 0)
	case ssa.OpCall:
		if wins, ok := v.Call.Intrinsic.Extreme(); ok && wins&ssa.PredNE != g.direction() { // it is one of the two
			return p.tryValue(g, v.Operand(1), g.Extend, 0) && p.tryValue(g, v.Operand(2), g.Extend, 0)
		}
		return v.Call.Intrinsic.IsCommutative() && p.byOperands(g)
	}
	if v.NumOperands() == 0 || p.cameBy(v, v.Operand(0)) || v.Op.IsBinary() && p.cameBy(v, v.Operand(1)) {
		return false
	}
	if sum, ok := p.open(v, g.Extend, g.depth); ok {
		return p.try(g, sum.X, sum.Y, 0)
	}
	return v.Op.IsBinary() && v.Type.IsInt() && p.byOperands(g)
}

// byOperands uses that a result such as x & y lies on one side of its operands.
func (p *prover) byOperands(g goal) bool {
	for i := range g.Value.NumOperands() {
		pred := p.comparer.orderToOperand(g.Value, i)
		if x := g.Value.Operand(i); pred != ssa.PredOutcomes && x.Const == nil && p.byRelation(g, ranges.Relation{Pred: pred, Other: x}) {
			return true
		}
	}
	return false
}

// checked is the function as it is written, where the result of an operation whose overflow is known to be false has that flag.
type checked struct {
	linear.AsWritten
	table *Table
}

func (c checked) Flags(v *ssa.Value) ssa.Flags {
	if v.Op != ssa.OpExtractValue || v.Operand(0).Call == nil {
		return v.Flags &^ ssa.FlagNNeg
	}
	_, signed, _ := v.Operand(0).Call.Intrinsic.Overflowing()
	seen := 0
	for u := range v.Operand(0).Uses() {
		if seen++; seen > maxUses {
			break
		}
		if bit := u.User(); bit.Op == ssa.OpExtractValue && bit.Indices[0] == 1 && c.table.Simplest(bit).IsZero() {
			if signed {
				return ssa.FlagNSW
			}
			return ssa.FlagNUW
		}
	}
	return 0
}

// open returns the sum that v is in whole numbers, if a flag or a proof shows that its operation does not wrap.
func (p *prover) open(v *ssa.Value, sense linear.Extension, depth int) (linear.Sum, bool) {
	view := checked{table: &p.Table}
	sum, ok := linear.Open(view, v, sense, linear.Whole)
	if !ok || sum.Holds() {
		return sum, ok
	}
	if v.Flags&ssa.FlagNNeg != 0 {
		return sum, true
	}
	// A result that is not negative is the same in both senses, so the other's flag will do.
	if sum.Flags&(ssa.FlagNSW|ssa.FlagNUW) != 0 && v.Type.IsInt() && p.comparer.OperandRange(v).SMin >= 0 {
		otherSense := linear.Signed + linear.Unsigned - sense
		return linear.Open(view, v, otherSense, linear.Whole)
	}
	// Any sum that is right but for wrapping, and lies in the type, is the value. So x + -1 may be read as x - 1.
	if sum.Y.Value != nil && sum.Y.Value.Const != nil && v.Op != ssa.OpXor {
		sum.Y.Extend = linear.Signed
	}
	return sum, p.fits(&sum, v.Type, sense, depth)
}

// quotient returns the positive constant that v divides its operand by, rounding down, and how it reads that. The divisor is 0 for anything else.
func quotient(v *ssa.Value) (divisor int64, sense linear.Extension) {
	if v.Op != ssa.OpUDiv && v.Op != ssa.OpLShr && v.Op != ssa.OpAShr {
		return 0, 0
	}
	n, constant := v.Operand(1).Int()
	if v.Op != ssa.OpUDiv {
		constant, n = constant && n < uint64(v.Type.Bits), 1<<n
	}
	switch {
	case !constant || n > maxScale:
		return 0, 0
	case v.Op == ssa.OpAShr:
		return int64(n), linear.Signed
	}
	return int64(n), linear.Unsigned
}

// byQuotient uses that x - (divisor - 1) <= divisor * v <= x.
func (p *prover) byQuotient(g goal, divisor int64, sense linear.Extension) bool {
	x := g.Value.Operand(0)
	if p.cameBy(g.Value, x) || !p.mayRead(g, sense) {
		return false
	}
	rest, remainder := p.copyOf(g.rest), int64(0)
	rest.multiply(divisor)
	if g.Scale > 0 && g.Value.Flags&ssa.FlagExact == 0 {
		remainder = divisor - 1
	}
	return p.try(goal{rest, g.term, g.depth}, linear.Term{Value: x, Scale: 1, Extend: sense}, linear.Term{}, -remainder)
}

// byOffset takes apart a getelementptr whose address cannot wrap.
func (p *prover) byOffset(g goal) bool {
	gep := g.Value
	var offset linear.Offset
	if gep.Flags&ssa.FlagNUSW == 0 || g.Extend != linear.Unsigned || !offset.Read(gep, gep.Operand, linear.Whole) || !offset.IsPlain() {
		return false
	}
	var index linear.Term
	for i, each := range offset.Indices() {
		index = each.Term
		if i > 0 || index.Value.Type.Bits > p.Table.f.Module.Layout.IndexBits(gep.Type) {
			return false
		}
	}
	return p.try(g, linear.Term{Value: gep.Operand(0), Scale: 1, Extend: linear.Unsigned}, index, offset.Bytes[0])
}

// byCase proves the goal for one arm of a select.
func (p *prover) byCase(g goal, cond *ssa.Value, holds bool, arm *ssa.Value) bool {
	if p.everyUse && !p.usesAgree(cond, 0) {
		return false
	}
	supposed := p.supposes
	p.supposes = true
	mark := p.Table.suppose(cond, holds)
	proved := p.tryValue(p.reranged(g), arm, g.Extend, 0)
	p.Table.Rewind(mark)
	p.supposes = supposed
	return proved
}

// reranged returns the goal with the ranges that the other terms have by what is known now.
func (p *prover) reranged(g goal) goal {
	rest := p.copyOf(g.rest)
	for i := range rest.count {
		rest.terms[i] = p.ranged(rest.terms[i].Term)
	}
	g.rest = rest
	return g
}

// maxEdges bounds the phis that are proved edge by edge.
const maxEdges = 4

// byEdges proves the goal for each input of a phi, on its edge. A fact that was supposed may not hold there, so there must be none.
func (p *prover) byEdges(g goal) bool {
	phi, dom := g.Value, p.Table.dom
	if p.supposes || phi.Block == nil || phi.NumOperands() > maxEdges {
		return false
	}
	for _, other := range g.rest.terms[:g.rest.count] {
		if !dom.AvailableAbove(other.Value, phi.Block) {
			return false
		}
	}
	at, used, proved := p.Table.At, p.used, true
	p.supposes, p.used = true, p.used[len(p.used):]
	for i := 0; proved && i < phi.NumOperands(); i++ {
		if dom.Has(phi.Block.Preds[i].Block) {
			mark := p.Table.EnterEdge(phi.Block, i)
			proved = p.tryValue(p.reranged(g), phi.Operand(i), g.Extend, 0)
			p.Table.Rewind(mark)
		}
	}
	p.supposes, p.used, p.Table.At = false, used, at
	return proved
}
