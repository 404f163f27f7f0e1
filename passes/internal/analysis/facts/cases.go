package facts

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file says what an earlier switch tells of its selector.

// maxCases bounds the switches whose cases are searched.
const maxCases = 256

// Cases returns what the nearest switch on x leaves it to be at an instruction: the listed constants, or if others is set any but those.
func (a *Analysis) Cases(at, x *ssa.Value) (listed []*ssa.Value, others bool) {
	b := a.switches.At(a.switches.Find(x.ID, at)).Item
	if b == nil {
		return nil, true
	}
	from := a.Table.dom.Parent(b)
	term := from.Term()
	if len(from.Succs) > maxCases || term.Op != ssa.OpSwitch || term.Operand(0) != x {
		return nil, true
	}
	others = from.Succs[0].Block == b
	for i := 1; i < len(from.Succs); i++ {
		if (from.Succs[i].Block == b) != others {
			listed = append(listed, term.Operand(i))
		}
	}
	return listed, others
}

// byCases decides a compare with a constant by the cases of an earlier switch.
func (a *Analysis) byCases(at *ssa.Value, pred ssa.Pred, x, y *ssa.Value) (verdict Verdict) {
	listed, others := a.Cases(at, x)
	if others {
		if !pred.IsEquality() || !slices.Contains(listed, y) {
			return Undecided
		}
		return (&outcomes{ssa.PredNE, ssa.PredNE}).verdict(pred)
	}
	for i, n := range listed {
		each := a.comparer.Compare(pred, n, y)
		if i > 0 && each != verdict {
			return Undecided
		}
		verdict = each
	}
	return verdict
}
