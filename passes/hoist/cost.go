package hoist

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/dispatch"
)

// This file works out how many bytes splitting a switch saves. Where it is unsure it errs against splitting. A test holds it against llc.

// estimate is what splitting would do.
type estimate struct {
	saved int
	table bool // whether a jump table remains
}

func (p *Pass) estimate(d *dispatch.Dispatch, groups []group) estimate {
	var e estimate
	parent := map[*ssa.Block]*ssa.Block{} // a group's first block stands for its parent
	var switches []target.Lowering        // those after the split
	for _, g := range groups {
		for _, b := range g.blocks {
			parent[b] = g.blocks[0]
		}
		switches = append(switches, target.LowerSwitch(p.f, innerCases(d, g)))
		e.saved += (len(g.blocks)-1)*p.sharedBytes(g) - parentBytes
	}
	switches = append(switches, target.LowerSwitch(p.f, outerCases(d, parent)))
	gain := p.dispatchBytes(d)
	for _, lowered := range switches {
		for i := range gain {
			gain[i] -= lowered.Bytes[i]
		}
		e.table = e.table || lowered.Table
	}
	e.saved += slices.Min(gain[:])
	return e
}

// dispatchBytes is the size of a dispatch as it stands, without and with position-independent code.
func (p *Pass) dispatchBytes(d *dispatch.Dispatch) [2]int {
	ways := d.Ways[1:]
	if d.Links != nil {
		chain := target.CompareBytes * len(ways)
		return [2]int{chain, chain}
	}
	cases := make([]target.Case, len(ways))
	for i, w := range ways {
		cases[i] = target.Case{Value: w.Value.Const.Signed(), To: w.To}
	}
	return target.LowerSwitch(p.f, cases).Bytes
}

// innerCases returns those that a group's parent tests for.
func innerCases(d *dispatch.Dispatch, g group) (cases []target.Case) {
	in := g.set()
	fallback := d.Ways[innerDefault(d, func(b *ssa.Block) bool { return in[b] })].To
	for _, w := range d.Ways[1:] {
		if in[w.To] && w.To != fallback {
			cases = append(cases, target.Case{Value: w.Value.Const.Signed(), To: w.To})
		}
	}
	return cases
}

// outerCases returns those that the dispatch still tests for, once some of its targets have a parent.
func outerCases(d *dispatch.Dispatch, parent map[*ssa.Block]*ssa.Block) (cases []target.Case) {
	fallback := cmp.Or(parent[d.Ways[0].To], d.Ways[0].To)
	for _, w := range d.Ways[1:] {
		if to := cmp.Or(parent[w.To], w.To); to != fallback {
			cases = append(cases, target.Case{Value: w.Value.Const.Signed(), To: to})
		}
	}
	return cases
}

// parentBytes is for keeping the selector in a register, and for a jump that was a fall-through.
const parentBytes = 6

// sharedBytes is what each copy of a group's values takes, less the moves that take their place.
func (p *Pass) sharedBytes(g group) (bytes int) {
	for _, class := range g.values {
		v := p.shared[class].first
		size := p.ed.Target().Cost(v).Bytes
		bytes += size
		if size > 0 && !p.onlyFeeds(v, g) {
			bytes -= target.MoveBytes
			if v.Op == ssa.OpLoad {
				bytes -= size - target.MoveBytes // it may have been an operand of its user
			}
		}
	}
	return bytes
}

// onlyFeeds reports whether v is used by nothing but other values of a group.
func (p *Pass) onlyFeeds(v *ssa.Value, g group) bool {
	for u := range v.Uses() {
		user := u.User()
		i := slices.IndexFunc(g.values, func(c numbering.Class) bool { return p.shared[c].first == user })
		if i < 0 || p.ed.Target().Cost(user).Bytes == 0 && !p.onlyFeeds(user, g) {
			return false
		}
	}
	return true
}
