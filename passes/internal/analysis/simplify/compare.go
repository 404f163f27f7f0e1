package simplify

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

func (s *Simplifier) compare(pred ssa.Pred, x, y *ssa.Value, result *ssa.Type) *ssa.Value {
	if result.Kind == ssa.VectorType {
		if x == y && pred&ssa.PredEQ == 0 {
			return s.F.Zero(result)
		}
		return nil
	}
	if x.Const != nil && !y.IsZero() || x.IsZero() {
		x, y, pred = y, x, pred.Swapped()
	}
	if verdict := s.Compare(pred, x, y); verdict != facts.Undecided {
		return s.F.Bool(verdict == facts.TrueUnlessPoison)
	}
	n, constant := y.Int()
	if !constant {
		return nil
	}
	// A value that only spells out a condition, compared so as to get the condition back.
	cond, yes, no := s.asChoice(x)
	if cond == nil {
		return nil
	}
	holds := func(m uint64) bool {
		return facts.CompareRanges(pred, ranges.Exactly(m, x.Type), ranges.Exactly(n, x.Type)) == facts.TrueUnlessPoison
	}
	whenYes, whenNo := holds(yes), holds(no)
	switch {
	case whenYes == whenNo:
		return s.F.Bool(whenYes)
	case whenYes:
		return cond
	case cond.Op == ssa.OpXor && isAllOnes(s.Operand(cond, 1)):
		return s.Operand(cond, 0)
	}
	return nil
}

// asChoice returns the condition of a value that is one constant when it holds and another when not.
func (s *Simplifier) asChoice(v *ssa.Value) (cond *ssa.Value, yes, no uint64) {
	boolean := s.F.Module.Types.Bool
	switch {
	case v.Type == boolean:
		return v, 1, 0
	case v.Op == ssa.OpZExt && v.Operand(0).Type == boolean:
		return s.Operand(v, 0), 1, 0
	case v.Op == ssa.OpSExt && v.Operand(0).Type == boolean:
		return s.Operand(v, 0), v.Type.Mask(), 0
	case v.Op == ssa.OpSelect:
		yes, ok := s.Operand(v, 1).Int()
		if no, also := s.Operand(v, 2).Int(); ok && also {
			return s.Operand(v, 0), yes, no
		}
	}
	return nil, 0, 0
}

func (s *Simplifier) floatCompare(e *Expr) *ssa.Value {
	if e.Type.Kind == ssa.VectorType {
		return nil
	}
	x, y, pred := e.Args[0], e.Args[1], e.Pred
	if x.Const != nil {
		x, y, pred = y, x, pred.Swapped()
	}
	possible := ssa.PredOutcomes | ssa.PredUnordered
	if x == y {
		possible = ssa.PredEQ | ssa.PredUnordered
	}
	for _, r := range s.Direct(x) {
		if r.Other == y {
			possible &= r.Pred
		}
	}
	if possible&pred == 0 || possible&^pred == 0 {
		return s.F.Bool(possible&pred != 0)
	}
	return nil
}
