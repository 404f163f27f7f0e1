package facts

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// Verdict is the outcome of a compare, as far as it is known. It says nothing of a compare whose operand is poison.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	TrueUnlessPoison
	FalseUnlessPoison
)

// outcomes is the ways in which two integers may yet compare, read as unsigned and as signed.
type outcomes struct{ unsigned, signed ssa.Pred }

// require keeps the outcomes that agree with a predicate.
func (o *outcomes) require(pred ssa.Pred) {
	allowed := pred & ssa.PredOutcomes
	if pred&ssa.PredSigned != 0 {
		o.signed &= allowed
	} else {
		o.unsigned &= allowed
	}
	// Whether they are equal does not depend on how they are read.
	if o.signed&o.unsigned&ssa.PredEQ == 0 {
		o.signed, o.unsigned = o.signed&^ssa.PredEQ, o.unsigned&^ssa.PredEQ
	} else if o.signed == ssa.PredEQ || o.unsigned == ssa.PredEQ {
		o.signed, o.unsigned = ssa.PredEQ, ssa.PredEQ
	}
}

func (o *outcomes) verdict(pred ssa.Pred) Verdict {
	possible := o.unsigned
	if pred&ssa.PredSigned != 0 {
		possible = o.signed
	}
	switch {
	case possible&pred == 0:
		return FalseUnlessPoison
	case possible&^pred == 0:
		return TrueUnlessPoison
	}
	return Undecided
}

func between[T int64 | uint64](xMin, xMax, yMin, yMax T) (possible ssa.Pred) {
	if xMin < yMax {
		possible |= ssa.PredLT
	}
	if xMax > yMin {
		possible |= ssa.PredGT
	}
	if xMin <= yMax && yMin <= xMax {
		possible |= ssa.PredEQ
	}
	return possible
}

func (o *outcomes) compare(a, b ranges.Range) {
	o.require(between(a.UMin, a.UMax, b.UMin, b.UMax))
	o.require(between(a.SMin, a.SMax, b.SMin, b.SMax) | ssa.PredSigned)
	if a.Zero&b.One|a.One&b.Zero != 0 {
		o.require(ssa.PredNE)
	}
}

// CompareRanges decides a compare of any two values of some ranges.
func CompareRanges(pred ssa.Pred, a, b ranges.Range) Verdict {
	o := outcomes{ssa.PredOutcomes, ssa.PredOutcomes}
	o.compare(a, b)
	return o.verdict(pred)
}

// Comparer decides compares from the facts about the operands themselves, from their ranges, and from the operation that computes each.
type Comparer struct {
	ranges.Analysis
	relations []ranges.Relation
}

// Direct returns the compares that hold of a value. The slice lasts until the next question.
func (c *Comparer) Direct(v *ssa.Value) []ranges.Relation {
	c.relations = c.Env.Relations(v, c.relations[:0])
	return c.relations
}

// Compare decides a compare of scalars. A constant should be on the right.
func (c *Comparer) Compare(pred ssa.Pred, x, y *ssa.Value) Verdict {
	o := outcomes{ssa.PredOutcomes, ssa.PredOutcomes}
	if x == y {
		o.require(ssa.PredEQ)
	}
	for _, r := range c.Direct(x) {
		if r.Other == y {
			o.require(r.Pred)
		}
	}
	if verdict := o.verdict(pred); verdict != Undecided {
		return verdict
	}
	switch {
	case x.Type.IsInt():
		o.compare(c.Range(x), c.OperandRange(y))
		if y.Const == nil {
			c.compareSums(&o, x, y)
			o.require(c.orderOfResult(x, y))
			o.require(c.orderOfResult(y, x).Swapped())
		}
	case x.Type.Kind == ssa.PointerType:
		c.comparePointers(&o, x, y)
	}
	return o.verdict(pred)
}

const atMost, atLeast = ssa.PredLT | ssa.PredEQ, ssa.PredGT | ssa.PredEQ

// orderOfResult returns a compare that holds between a result and a value, because that is an operand of it.
func (c *Comparer) orderOfResult(result, x *ssa.Value) ssa.Pred {
	if result.Op.IsBinary() || result.Op == ssa.OpCall && result.Call.Intrinsic.IsCommutative() {
		for i := range result.NumOperands() {
			if c.Operand(result, i) == x {
				return c.orderToOperand(result, i)
			}
		}
	}
	return ssa.PredOutcomes
}

// orderToOperand returns how an integer compares with its own operand i. That is all outcomes if nothing is known.
func (c *Comparer) orderToOperand(result *ssa.Value, i int) ssa.Pred {
	switch result.Op {
	case ssa.OpCall:
		if wins, ok := result.Call.Intrinsic.Extreme(); ok && i > 0 {
			return wins | ssa.PredEQ
		}
	case ssa.OpAnd:
		return atMost
	case ssa.OpOr:
		return atLeast
	case ssa.OpAdd:
		if c.Env.Flags(result)&ssa.FlagNUW != 0 {
			return atLeast
		}
	case ssa.OpSub:
		if i == 0 && c.Env.Flags(result)&ssa.FlagNUW != 0 {
			return atMost
		}
	case ssa.OpURem:
		return [...]ssa.Pred{atMost, ssa.PredLT}[i]
	case ssa.OpLShr, ssa.OpUDiv:
		n, _ := c.Operand(result, 1).Int()
		shrinks := n > 1 || n == 1 && result.Op == ssa.OpLShr
		if i == 0 && shrinks && c.OperandRange(c.Operand(result, 0)).UMin > 0 {
			return ssa.PredLT
		} else if i == 0 {
			return atMost
		}
	}
	return ssa.PredOutcomes
}

// compareSums compares a + m with a + n.
func (c *Comparer) compareSums(o *outcomes, x, y *ssa.Value) {
	a, m, xFlags := linear.Addend(c.Env, x)
	b, n, yFlags := linear.Addend(c.Env, y)
	if a != b {
		return
	}
	if m != n {
		o.require(ssa.PredNE)
	}
	if xFlags&yFlags&ssa.FlagNUW != 0 {
		o.require(between(uint64(m), uint64(m), uint64(n), uint64(n)))
	}
	if xFlags&yFlags&ssa.FlagNSW != 0 {
		o.require(between(m, m, n, n) | ssa.PredSigned)
	}
}
