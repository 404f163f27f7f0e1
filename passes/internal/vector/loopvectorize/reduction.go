package loopvectorize

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// reduction is a total, in the widest sense, that each lane may keep for itself until the loop ends.
type reduction struct {
	phi, next *node
	// combines is an instruction that does to two totals what is needed to join them. For a maximum or minimum it may be a select.
	combines *ssa.Value
	// chosen is set instead if the total is its start until some iteration replaces it by this value. That is an invariant,
	// or else it rises from iteration to iteration, so that the greatest lane is the one that was replaced last.
	chosen *ssa.Value
	rises  bool
}

// findReduction reports whether a phi is a total that nothing else in the loop uses, and if so marks all that updates it.
func (p *plan) findReduction(phi *node, dependents []bool) bool {
	r := &reduction{phi: phi, next: p.nodeOf[phi.Operand(p.back)]}
	if r.next == nil || !dependents[r.next.order] || phi.Type.Kind == ssa.PointerType {
		return false
	}
	has := func(v *ssa.Value) bool { return !p.loop.IsInvariant(v) && dependents[p.nodeOf[v].order] }
	for _, n := range p.nodes {
		if dependents[n.order] && n != phi && (p.isCarried(n.Value) || slices.Contains(p.conditions, n) || !r.takes(n.Value, has)) {
			return false
		}
	}
	r.rises = r.chosen != nil && !p.loop.IsInvariant(r.chosen)
	if (r.combines == nil) == (r.chosen == nil) || r.rises && !p.rises(r.chosen) {
		return false
	}
	for _, n := range p.nodes {
		if dependents[n.order] {
			n.reduction = r
		}
	}
	phi.role = reducing
	return true
}

// rises reports whether a value is a counter that grows, as a signed number, and starts above the least.
func (p *plan) rises(v *ssa.Value) bool {
	counter := v
	if v.Op == ssa.OpTrunc {
		counter = v.Operand(0)
	}
	if p.loop.IsInvariant(counter) || p.nodeOf[counter].role != induction {
		return false
	}
	first, knownStart := counter.Operand(p.entry).Int()
	step, knownStep := p.nodeOf[counter].step.Number()
	most := v.Type.Mask() >> 1
	return knownStart && knownStep && step > 0 && first <= most && uint64(p.mostTrips-1) <= (most-first)/uint64(step)
}

// takes reports whether an instruction updates a total in the way that the others do. has tells the values that hold the total.
func (r *reduction) takes(v *ssa.Value, has func(*ssa.Value) bool) bool {
	switch {
	case v.Op.IsCompare():
		return v.HasOneUse() && isSelectedExtreme(v.AnyUser()) && v.AnyUser().Operand(0) == v
	case v.Type != r.phi.Type:
		return false
	case v.Op == ssa.OpSelect && has(v.Operand(0)):
		return isSelectedExtreme(v) && has(v.Operand(1)) != has(v.Operand(2)) && r.agrees(v)
	case v.Op == ssa.OpSelect:
		return r.choosesAmong(v.Operands()[1:], has)
	case v.Op == ssa.OpPhi:
		return r.choosesAmong(v.Operands(), has)
	}
	operands := v.Operands()
	at := slices.IndexFunc(operands, has)
	if at < 0 || slices.ContainsFunc(operands[at+1:], has) || !widen.Can(v) {
		return false
	}
	switch {
	case v.Op == ssa.OpSub || v.Op == ssa.OpFSub:
		return at == 0 && r.agrees(v)
	case v.IntrinsicName() == "fmuladd":
		return at == 3 && r.agrees(v)
	}
	return r.agrees(v)
}

// choosesAmong reports whether each of some values is the total, or the one value that replaces it.
func (r *reduction) choosesAmong(values []*ssa.Value, has func(*ssa.Value) bool) bool {
	for _, x := range values {
		if has(x) {
			continue
		}
		if !x.Type.IsInt() || r.chosen != nil && r.chosen != x {
			return false
		}
		r.chosen = x
	}
	return true
}

// agrees reports whether v may be regrouped, and in the same way as the updates before it. It notes the first.
func (r *reduction) agrees(v *ssa.Value) bool {
	kind, ok := widen.RegroupingOf(v)
	if r.combines == nil {
		r.combines = v
	}
	first, _ := widen.RegroupingOf(r.combines)
	return ok && kind == first
}

func isSelectedExtreme(v *ssa.Value) bool {
	_, ok := widen.RegroupingOf(v)
	return ok && v.Op == ssa.OpSelect
}

// start returns the totals of all lanes, given the one so far.
func (r *reduction) start(b widen.Builder, total *ssa.Value, lanes int) *ssa.Value {
	switch {
	case r.rises:
		return b.Splat(b.Least(total.Type), lanes)
	case r.combines == nil:
		return b.Splat(total, lanes)
	}
	kind, _ := widen.RegroupingOf(r.combines)
	return b.Spread(kind, total, lanes)
}

// finish joins the totals of all lanes, which all began as start.
func (r *reduction) finish(b widen.Builder, totals, start *ssa.Value) *ssa.Value {
	if r.combines != nil {
		kind, _ := widen.RegroupingOf(r.combines)
		return b.Reduce(totals, func(x, y *ssa.Value) *ssa.Value { return b.Combine(kind, r.combines, x, y) })
	}
	if r.rises {
		last := b.Reduce(totals, func(x, y *ssa.Value) *ssa.Value { return b.Select(b.Compare(ssa.PredSigned|ssa.PredGT, x, y), x, y) })
		return b.Select(b.Compare(ssa.PredEQ, last, b.Least(last.Type)), start, last)
	}
	return b.Reduce(totals, func(x, y *ssa.Value) *ssa.Value {
		unchanged := start
		if x.Type.Kind == ssa.VectorType {
			unchanged = b.Splat(start, int(x.Type.Len))
		}
		return b.Select(b.Compare(ssa.PredEQ, x, unchanged), y, x)
	})
}
