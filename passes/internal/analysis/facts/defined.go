package facts

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
)

// This file proves that a value is not poison, from the tests that it has passed and from flags that are sure to hold.

// IsDefined reports whether a value is sure not to be poison just before an instruction.
func (a *Analysis) IsDefined(at, v *ssa.Value) bool {
	a.moveTo(at)
	return a.isDefined(v, 0)
}

func (a *Analysis) isDefined(v *ssa.Value, depth int) bool {
	const deepest = 3
	if poison.Never(a.Table.f, v) || a.Table.isTested(v) {
		return true
	}
	if depth == deepest || !poison.OnlyByFlags(v) {
		return false
	}
	for i := range v.NumOperands() {
		if !a.isDefined(v.Operand(i), depth+1) {
			return false
		}
	}
	return a.keepsFlags(v)
}

// keepsFlags reports whether no flag of v is broken.
func (a *Analysis) keepsFlags(v *ssa.Value) bool {
	flags := v.Flags
	if flags == ssa.FlagNNeg && v.Op == ssa.OpZExt {
		return a.holds(ssa.PredSigned|atLeast, v.Operand(0), a.Table.f.Zero(v.Operand(0).Type), thorough)
	}
	for _, sense := range senses {
		if flags&sense.Flag() == 0 {
			continue
		}
		sum, ok := linear.Open(linear.AsWritten{}, v, sense, linear.Whole)
		if ok && (sum.X.Scale > 0 || sense == linear.Signed) && a.prover.start(thorough).fits(&sum, v.Type, sense, 0) {
			flags &^= sense.Flag()
		}
	}
	return flags == 0
}

var senses = [...]linear.Extension{linear.Unsigned, linear.Signed}
