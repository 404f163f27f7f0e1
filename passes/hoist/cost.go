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
	var before, outer []target.Case
	parent := map[*ssa.Block]*ssa.Block{} // a group's first block stands for its parent
	inner := [2]int{}
	for _, g := range groups {
		in := g.set()
		rest := d.Ways[innerDefault(d, func(b *ssa.Block) bool { return in[b] })].To
		var cases []target.Case
		for _, w := range d.Ways[1:] {
			if in[w.To] && w.To != rest {
				cases = append(cases, target.Case{Value: w.Value.Const.Signed(), To: w.To})
			}
		}
		for _, b := range g.blocks {
			parent[b] = g.blocks[0]
		}
		lowered := target.LowerSwitch(p.f, cases)
		inner[0], inner[1], e.table = inner[0]+lowered.Bytes[0], inner[1]+lowered.Bytes[1], e.table || lowered.Table
		e.saved += (len(g.blocks)-1)*p.sharedBytes(g) - parentBytes
	}
	for _, w := range d.Ways[1:] {
		c := target.Case{Value: w.Value.Const.Signed(), To: w.To}
		before = append(before, c)
		if parent[w.To] != nil {
			c.To = parent[w.To]
		}
		if c.To != cmp.Or(parent[d.Ways[0].To], d.Ways[0].To) {
			outer = append(outer, c)
		}
	}
	old, now := target.LowerSwitch(p.f, before), target.LowerSwitch(p.f, outer)
	if d.Links != nil {
		old.Bytes = [2]int{target.CompareBytes * len(before), target.CompareBytes * len(before)}
	}
	e.saved += min(old.Bytes[0]-now.Bytes[0]-inner[0], old.Bytes[1]-now.Bytes[1]-inner[1])
	e.table = e.table || now.Table
	return e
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
