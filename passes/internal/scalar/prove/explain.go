package prove

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// explainCompare says what would have to be shown for a check to go, and what is known instead.
func (p *Pass) explainCompare(v *ssa.Value, passes ssa.Pred) {
	x, y := v.Operand(0), v.Operand(1)
	known, about := p.knownOf(v, x, y)
	p.ed.Remarkf(v, "check kept: nothing shows that %s is "+inWords(passes)+" %s; "+known, append([]*ssa.Value{x, y}, about...)...)
}

func (p *Pass) explainOverflow(call *ssa.Value) {
	known, about := p.knownOf(call, call.Operand(1), call.Operand(2))
	p.ed.Remarkf(call, "check kept: it may overflow; "+known, about...)
}

// knownOf describes the nearest fact about each of two values that is no constant, as a format and its arguments.
func (p *Pass) knownOf(at, x, y *ssa.Value) (format string, about []*ssa.Value) {
	var parts []string
	for _, v := range [...]*ssa.Value{x, y} {
		switch bounds := p.facts.Bounds(at, v); {
		case v.Const != nil:
		case len(bounds) == 0:
			parts, about = append(parts, "no earlier test bounds %s"), append(about, v)
		default:
			parts, about = append(parts, "%s is known to be "+inWords(bounds[0].Pred)+" %s"), append(about, v, bounds[0].Other)
		}
	}
	return strings.Join(parts, ", and "), about
}

func inWords(pred ssa.Pred) string {
	words := [...]string{
		ssa.PredEQ: "equal to", ssa.PredNE: "other than", ssa.PredLT: "below", ssa.PredGT: "above",
		ssa.PredLT | ssa.PredEQ: "at most", ssa.PredGT | ssa.PredEQ: "at least",
	}[pred&ssa.PredOutcomes]
	if pred&ssa.PredSigned != 0 {
		return words + " (signed)"
	}
	return words
}
