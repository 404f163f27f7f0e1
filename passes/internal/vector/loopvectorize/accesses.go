package loopvectorize

import (
	"math"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/dependence"
)

// pattern is how the addresses of an access lie from lane to lane.
type pattern uint8

const (
	// scattered ones lie anyhow, and each lane has an access of its own.
	scattered pattern = iota
	// same is one address for all.
	same
	forwards
	backwards
	// interleaved ones lie a few elements apart, and others of a group lie between.
	interleaved
)

// access is what the plan says of a load or a store.
type access struct {
	dependence.Access
	node    *node
	pattern pattern
	group   *group
	// start is its address in the first iteration, if it is conditional. What the loop computes may be poison in a lane that skips it.
	start *ssa.Value
	// baseAlign is the alignment of the base of its form.
	baseAlign int64
	// isHarmless says that a conditional one may also touch the lanes that skip it. A store then writes back what was there.
	isHarmless bool
}

// group is some loads, or some stores, that together walk over an array of small records. They become one wide access, and shuffles.
type group struct {
	// members has them by their place in the record, from the first that is used. It has nil for a gap.
	members []*access
	// at is the member in whose place the wide access stands: the first load, or the last store.
	at *access
}

// maxStride bounds the elements of a record.
const maxStride = 8

// findAccesses plans the loads and stores.
func (p *plan) findAccesses() *refusal {
	var list []*dependence.Access
	for _, n := range p.nodes {
		if n.Op == ssa.OpLoad || n.Op == ssa.OpStore {
			n.access = p.describe(n)
			p.accesses, list = append(p.accesses, n.access), append(list, &n.access.Access)
		}
	}
	for _, a := range p.accesses {
		if refused := p.checkConditional(a); refused != nil {
			return refused
		}
	}
	p.deps = dependence.Test(p.ed.Func, p.ed.Alias(), p.loop, list)
	if p.deps.MaxLanesIfReversed > p.deps.MaxLanes && p.reorder(p.deps.Reversed) {
		p.deps.MaxLanes = p.deps.MaxLanesIfReversed
		return nil // a group would move its members once more
	}
	if len(p.deps.Checks) > dependence.MaxChecks {
		return refuse("too many of its accesses may overlap")
	}
	if pair := p.deps.Limiting; p.deps.MaxLanes == 1 {
		if len(p.deps.Forwarded) > 0 && !p.keepsFlow() { // gvn can keep in a register what the last iteration stored
			p.ed.AskForAnotherLook()
		}
		return refuse("%s may touch what %s does in a nearby iteration", pair.Later.Value, pair.Earlier.Value)
	}
	if p.tooEarly != nil {
		if p.keepsFlow() || !p.reorder(nil) {
			return p.tooEarly
		}
		return nil
	}
	for _, a := range p.accesses {
		p.findGroup(a)
	}
	return nil
}

func (p *plan) describe(n *node) *access {
	a := &access{node: n, Access: dependence.Access{Value: n.Value, Conditional: p.isMasked(n.Block)}}
	if p.recurrences.HasForm(n.Address().Type) {
		a.Form = p.recurrences.Of(p.loop, n.Address())
		r, ok := a.Form.Along(p.loop)
		a.Step, a.IsAffine = r.Step, ok && isInvariant(p.loop, r.Step) && p.isUniformForm(r.Start)
	}
	switch step, constant := a.Stride(); {
	case p.isUniform(n.Address()) && n.Op == ssa.OpLoad:
		a.pattern = same
	case constant && step == a.Size():
		a.pattern = forwards
	case constant && step == -a.Size():
		a.pattern = backwards
	}
	if a.pattern == forwards {
		aa := p.ed.Alias()
		a.baseAlign = aa.Alignment(aa.Address(a.Form.Base))
	}
	return a
}

func (p *plan) isUniformForm(f affine.Form) bool {
	for i := range f.Terms {
		if slices.ContainsFunc(f.Terms[i].Used(), func(x affine.Factor) bool { return x.Value != nil && !p.isUniform(x.Value) }) {
			return false
		}
	}
	return f.Base != nil && p.isUniform(f.Base)
}

// checkConditional refuses an access that some iterations skip, unless the lanes of those can do so too, or need not.
func (p *plan) checkConditional(a *access) *refusal {
	if !a.Conditional {
		return nil
	}
	if a.pattern != scattered && a.IsAffine && a.Form.IsClosed(p.loop) && !p.ed.Attrs.Has(ssa.AttrSanitized) {
		a.isHarmless = p.isOnEveryPath(a) || a.Op == ssa.OpLoad && p.isInObject(a)
		// A masked access to pointers could not be downgraded.
		if a.isHarmless || a.pattern != same && a.AccessType().Kind != ssa.PointerType {
			return nil
		}
	}
	return refuse("%s may fault in an iteration that skips it", a.Value)
}

// isOnEveryPath reports whether each iteration accesses the same bytes somewhere, and for a store whether it writes them.
func (p *plan) isOnEveryPath(a *access) bool {
	covers := make([]bool, len(p.loop.Blocks))
	for _, other := range p.accesses {
		isOfKind := a.Op != ssa.OpStore || other.Op == ssa.OpStore && other.AccessType() == a.AccessType()
		if !isOfKind || !other.IsAffine || other.Form.Base != a.Form.Base || other.Size() < a.Size() {
			continue
		}
		if gap, fixed := other.Form.Minus(a.Form).Number(); fixed && gap == 0 {
			covers[p.loop.Index(other.Block)] = true
		}
	}
	for i, b := range p.loop.Blocks[1:] {
		covers[i+1] = covers[i+1] || !slices.ContainsFunc(b.Preds, func(in ssa.Edge) bool { return !covers[p.loop.Index(in.Block)] })
	}
	return covers[p.loop.Index(p.loop.Latch())]
}

// isInObject reports whether all that a load could read, in any iteration, is sure to be there.
func (p *plan) isInObject(a *access) bool {
	r, _ := a.Form.Recurrence(p.loop)
	step, _ := a.Stride()
	const mostTrips = 1 << 30 // keeps the product with a step from overflow
	if len(r.Start.Terms) > 0 || step != 0 && p.mostTrips > mostTrips {
		return false
	}
	first := r.Start.Constant
	last := first + step*(p.mostTrips-1)
	return min(first, last) >= 0 && max(first, last) < math.MaxInt64/2 && p.ed.Alias().CanLoad(r.Start.Base, max(first, last)+a.Size(), 1)
}

// findGroup gathers, if it can, an access and the later ones that are to other members of the same records.
func (p *plan) findGroup(first *access) {
	step, constant := first.Stride()
	size := first.Size()
	if first.pattern != scattered || !constant || step <= 0 || step%size != 0 || step/size > maxStride {
		return
	}
	// The members by their distance from the first, which may be negative.
	stride := int(step / size)
	around := make([]*access, 2*stride-1)
	low, high, last := stride-1, stride-1, first
	around[low] = first
	for _, a := range p.accesses {
		if a.node.order <= first.node.order || a.Op != first.Op || a.Block != first.Block && p.keepsFlow() ||
			a.pattern != scattered || !a.IsAffine || a.AccessType() != first.AccessType() || a.Form.Base != first.Form.Base {
			continue
		}
		gap, fixed := a.Form.Minus(first.Form).Number()
		if !fixed || gap%size != 0 || gap <= -step || gap >= step {
			continue
		}
		if i := stride - 1 + int(gap/size); around[i] == nil && max(high, i)-min(low, i) < stride {
			around[i], low, high, last = a, min(low, i), max(high, i), a
		}
	}
	g := &group{members: slices.Grow(around[low:high+1], stride)[:stride], at: first}
	if first.Op == ssa.OpStore {
		g.at = last
	}
	// A gap may be another thread's. It must not be written, and a sanitizer would report that it is read.
	mayHaveGaps := first.Op == ssa.OpLoad && !p.ed.Attrs.Has(ssa.AttrSanitized)
	mustStay := func(a *access) bool { return a != nil && !p.mayMove(a, g.at) }
	if !mayHaveGaps && slices.Contains(g.members, nil) || slices.ContainsFunc(g.members, mustStay) {
		return
	}
	for _, a := range g.members {
		if a != nil {
			a.pattern, a.group = interleaved, g
		}
	}
	// The wide load reads up to the next record, so the loop must be sure to get there.
	p.keepsLast = p.keepsLast || g.members[stride-1] == nil
}

// mayMove reports whether an access may go to the place of another. None that it must stay in order with may lie between, or have moved there.
func (p *plan) mayMove(a, to *access) bool {
	low, high := min(a.node.order, to.node.order), max(a.node.order, to.node.order)
	return a == to || !slices.ContainsFunc(p.deps.Ordered, func(pair dependence.Pair) bool {
		other := pair.Earlier
		if other == &a.Access {
			other = pair.Later
		} else if pair.Later != &a.Access {
			return false
		}
		placed := p.nodeOf[other.Value].access
		if placed.group != nil {
			placed = placed.group.at
		}
		own := p.nodeOf[other.Value].order
		return low <= own && own <= high || low <= placed.node.order && placed.node.order <= high
	})
}
