package hoist

import (
	"fmt"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
	"github.com/llopt/llopt/passes/internal/rewrite/dispatch"
)

// arm is a block that only one dispatch leads to, with the values that could be computed just before it.
type arm struct {
	block  *ssa.Block
	values []numbering.Class // ascending
}

// group is some arms and the values that all of them compute.
type group struct {
	blocks []*ssa.Block
	values []numbering.Class
}

// density is what choosing a group goes by: the values hoisted times the blocks that share them.
func (g *group) density() int { return len(g.blocks) * len(g.values) }

// splitAll gives common parents to the cases of each switch that share work, and reports whether it did.
func (p *Pass) splitAll() bool {
	type plan struct {
		d      *dispatch.Dispatch
		groups []group
	}
	var plans []plan
	for _, b := range p.dom.Order() {
		if d := p.readDispatch(b); d != nil {
			if groups := p.plan(d); len(groups) > 0 {
				plans = append(plans, plan{d, groups})
			}
		}
	}
	for _, each := range plans {
		p.apply(each.d, each.groups)
	}
	return len(plans) > 0
}

// maxGroups bounds the parents that one switch gets.
const maxGroups = 8

// plan chooses the groups for a dispatch: the densest that saves bytes, then the densest of
// the rest, and so on. Of those it keeps as many as together pay best.
func (p *Pass) plan(d *dispatch.Dispatch) []group {
	arms, paths := p.armsOf(d)
	var groups []group
	keep, best := 0, 0
	for len(arms) > 1 && len(groups) < maxGroups {
		g, saved, refused := p.choose(d, groups, candidates(arms), paths)
		if g == nil {
			if len(groups) == 0 && refused != nil {
				p.remark(d, "not split", []group{*refused})
			}
			break
		}
		groups = append(groups, *g)
		if p.AlwaysSplit || saved > best && (p.f.Attrs.Has(ssa.AttrOptSize) || !p.estimate(d, groups).table) {
			keep, best = len(groups), saved
		}
		taken := g.set()
		arms = slices.DeleteFunc(arms, func(a arm) bool { return taken[a.block] })
	}
	if keep > 0 {
		p.remark(d, "split", groups[:keep])
	} else if len(groups) > 0 {
		p.remark(d, "not split", groups[:1])
	}
	return groups[:keep]
}

func (g *group) set() map[*ssa.Block]bool {
	set := make(map[*ssa.Block]bool, len(g.blocks))
	for _, b := range g.blocks {
		set[b] = true
	}
	return set
}

// choose returns the densest candidate that saves bytes on top of the groups so far, and what
// all of them then save. Ties go to the one that saves more, then to the earlier. If there is
// none, it returns the densest of those that it refused.
func (p *Pass) choose(d *dispatch.Dispatch, chosen, candidates []group, paths int) (best *group, saved int, refused *group) {
	const mostPriced = 32 // each estimate lowers the whole switch
	slices.SortStableFunc(candidates, func(a, b group) int { return b.density() - a.density() })
	before := 0
	if len(chosen) > 0 {
		before = p.estimate(d, chosen).saved
	}
	for i := range candidates[:min(len(candidates), mostPriced)] {
		g := &candidates[i]
		if len(g.blocks) == paths || best != nil && g.density() < best.density() {
			continue
		}
		switch total := p.estimate(d, append(slices.Clip(chosen), *g)).saved; {
		case total <= before && !p.AlwaysSplit:
			if refused == nil {
				refused = g
			}
		case best == nil || total > saved:
			best, saved = g, total
		}
	}
	return best, saved, refused
}

func (p *Pass) remark(d *dispatch.Dispatch, outcome string, groups []group) {
	if !p.ed.Explain {
		return
	}
	e := p.estimate(d, groups)
	effect := fmt.Sprintf("saves about %d bytes", e.saved)
	if e.saved <= 0 {
		effect = fmt.Sprintf("adds about %d bytes", -e.saved)
	}
	if e.table {
		effect += " and leaves a jump table"
	}
	p.ed.Remarkf(d.Head.Term(), fmt.Sprintf("switch %s: a parent for %d cases that share %d of their values %s",
		outcome, len(groups[0].blocks), len(groups[0].values), effect))
}

// maxArm bounds how far into a case its shared values are looked for.
const maxArm = 64

// armsOf returns the arms of a dispatch that share a value with another, and counts the blocks that it really leads to.
func (p *Pass) armsOf(d *dispatch.Dispatch) (arms []arm, paths int) {
	p.exact.Reset(0)
	p.shared = append(p.shared[:0], sharedValue{})
	edges := map[*ssa.Block]int{}
	for _, w := range d.Ways {
		edges[w.To]++
	}
	for _, w := range d.Ways {
		count := edges[w.To]
		edges[w.To] = 0
		if count == 0 || isUnreachable(w.To) {
			continue
		}
		paths++
		if count == len(w.To.Preds) {
			arms = append(arms, arm{w.To, p.valuesOf(w.To, d.Head)})
		}
	}
	for i := range arms {
		arms[i].values = slices.DeleteFunc(arms[i].values, func(c numbering.Class) bool { return p.shared[c].arms < 2 })
	}
	return slices.DeleteFunc(arms, func(a arm) bool { return len(a.values) == 0 }), paths
}

// sharedValue is a class of values in the arms of one dispatch.
type sharedValue struct {
	first *ssa.Value
	arms  int
}

// valuesOf returns the classes of the instructions of b that could run just before it, after a block.
func (p *Pass) valuesOf(b, after *ssa.Block) (classes []numbering.Class) {
	firsts := map[*ssa.Value]*ssa.Value{}
	stopped := false
	for n, v := 0, b.FirstNonPhi(); n < maxArm && v != b.Term(); n, v = n+1, v.Next() {
		canHoist := v.CanMove() && v.IsUsed() && !v.HasEffect() && (!stopped || !v.CanTrap())
		args := p.operands(v, func(x *ssa.Value) *ssa.Value {
			if x.Block == b {
				x = firsts[x]
			}
			canHoist = canHoist && x != nil
			return x
		})
		stopped = stopped || v.MayNotReturn()
		if !canHoist || v.Memory() != 0 && !p.readsSame(v, after) {
			continue
		}
		class := p.exact.Of(v, args, true)
		if int(class) == len(p.shared) {
			p.shared = append(p.shared, sharedValue{first: v})
		}
		if s := &p.shared[class]; p.f.CanMergeMoved(s.first, v) {
			firsts[v] = s.first
			if !slices.Contains(classes, class) {
				classes = append(classes, class)
				s.arms++
			}
		}
	}
	slices.Sort(classes)
	return classes
}
