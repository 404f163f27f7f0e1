package loopvectorize

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/dependence"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// plan is how one loop is vectorized.
type plan struct {
	ed          *edit.Editor
	unit        target.Vectors
	recurrences *affine.Analysis
	loop        *cfg.Loop
	// entry and back are the operands of the header's phis that come from outside and from the latch.
	entry, back int

	// tests are all of the loop's exits. The vector loop runs only while each is sure to pass, or the latch's to end the loop.
	tests []affine.Test
	// innerTests has the only exit of each loop inside.
	innerTests map[*cfg.Loop]affine.Test
	// mostTrips bounds the iterations, and isExact says that there are just so many.
	mostTrips int64
	isExact   bool

	// masked is by the index of a block in the loop.
	masked []bool
	// nodes has one for each instruction but the terminators, in order.
	nodes  []*node
	nodeOf map[*ssa.Value]*node
	// conditions are those of the branches within the loop that become masks.
	conditions []*node
	accesses   []*access
	deps       dependence.Result
	// tooEarly is set if an access must wait for one that comes after it.
	tooEarly *refusal

	// displaced has the plans for loops inside that give way to this one.
	displaced []*plan
	// stages has the lanes of each vector loop. A narrower one may follow the first.
	stages []int
	// minTrips is how many iterations it takes to pay for the checks.
	minTrips int64
	// saving is the percentage of the loop's time that goes.
	saving int
	// keepsLast leaves at least the last iteration to the original loop.
	keepsLast bool

	guard
}

// role is how an instruction is computed for all lanes.
type role uint8

const (
	// uniform is the same in all, and stays a scalar.
	uniform role = iota
	// widened becomes a vector instruction.
	widened
	// replicated is copied for each lane.
	replicated
	// induction, reducing and delayed are for phis of the header. A delayed one has what another value was one iteration before.
	induction
	reducing
	delayed
)

// node is what the plan says of one instruction.
type node struct {
	*ssa.Value
	role role
	// order is its place among the nodes.
	order int
	// isIndex says that it follows from counters and uniform values alone, so that any lane is cheap to compute.
	isIndex bool
	// isSerial says that it lies on a cycle through the header that is no reduction. Each lane waits for the one before.
	isSerial  bool
	step      affine.Form // of an induction
	reduction *reduction  // that it is part of
	access    *access
	// isResult says that the code after the loop needs it.
	isResult bool
	width
	needs
}

// The limits of a loop: its instructions, its loads and stores, which are compared in pairs, and the levels of loops inside it.
const maxInstructions, maxAccesses, maxHeight = 400, 96, 2

// plan makes one for a loop, given those for the loops inside it.
func (p *Pass) plan(loop *cfg.Loop, inner []*plan) (*plan, *refusal) {
	if !loops.IsSimple(loop) || !loop.HasOwnLatch() {
		return nil, refuse("it has several ways in or round")
	}
	if refused := cmp.Or(checkInstructions(loop), checkHints(p.ed, loop)); refused != nil {
		return nil, refused
	}
	// What counts is the loops that lie deepest.
	isDeepest := func(other *plan) bool { return other.loop.Height+other.loop.Depth == loop.Height+loop.Depth }
	if slices.ContainsFunc(inner, func(other *plan) bool { return isDeepest(other) && other.isAllVectors() }) {
		return nil, refuse("a loop inside it gains more")
	}
	plan := &plan{ed: p.ed, unit: p.unit, recurrences: p.ed.Recurrences(), loop: loop, displaced: slices.Clone(inner)}
	plan.entry, plan.back = loop.Sides()
	for _, step := range []func() *refusal{plan.findTests, plan.checkFlow, plan.classify, plan.findCarried, plan.findAccesses} {
		if refused := step(); refused != nil {
			return nil, refused
		}
	}
	plan.findResults(nil)
	plan.narrow()
	plan.findNeeds()
	if refused := plan.chooseLanes(); refused != nil {
		return nil, refused
	}
	for _, other := range inner {
		if isDeepest(other) && other.saving+outerMargin > plan.saving {
			return nil, refuse("a loop inside it gains more")
		}
	}
	return plan, nil
}

// isAllVectors reports whether nothing is done lane by lane.
func (p *plan) isAllVectors() bool {
	return !slices.ContainsFunc(p.nodes, func(n *node) bool { return n.role == replicated || n.access != nil && n.access.pattern == scattered })
}

// isIdle reports whether an instruction only tells the optimizer something, and may be left out.
func isIdle(v *ssa.Value) bool {
	return v.Is(ssa.IntrinsicAssume) || v.Is(ssa.IntrinsicScopeDecl)
}

func checkInstructions(loop *cfg.Loop) *refusal {
	instructions, accesses := 0, 0
	for v := range loop.Instructions() {
		instructions++
		switch {
		case instructions > maxInstructions || accesses > maxAccesses:
			return refuse("it is too large")
		case v.Type.Kind == ssa.VectorType || v.Op == ssa.OpStore && v.AccessType().Kind == ssa.VectorType:
			return refuse("%s works on vectors already", v)
		case v.Op == ssa.OpLoad || v.Op == ssa.OpStore:
			accesses++
			if !v.IsSimple() || !widen.IsPacked(v.AccessType()) || v.Address().Type.AddrSpace != 0 {
				return refuse("%s is volatile or atomic, or of a type that has no vectors", v)
			}
		case v.Op == ssa.OpPhi, v.Op.IsBranch(), isIdle(v):
		case v.HasEffect() || v.Memory() != 0 || v.MayNotReturn() || !v.CanMove():
			return refuse("%s has an effect", v)
		}
	}
	if !region.CanCopy(loop.Blocks) {
		return refuse("it cannot be copied")
	}
	return nil
}

// isCarried reports whether v is a phi of the header.
func (p *plan) isCarried(v *ssa.Value) bool { return v.Op == ssa.OpPhi && v.Block == p.loop.Header }

// isBlend reports whether v is a phi that becomes selects.
func (p *plan) isBlend(v *ssa.Value) bool {
	return v.Op == ssa.OpPhi && !p.keepsFlow() && v.Block != p.loop.Header
}

// operands yields the nodes of those of an instruction's operands that are computed in the loop.
func (p *plan) operands(v *ssa.Value) iter.Seq2[int, *node] {
	return func(yield func(int, *node) bool) {
		for i := range v.NumOperands() {
			if x := v.Operand(i); !p.loop.IsInvariant(x) && !yield(i, p.nodeOf[x]) {
				return
			}
		}
	}
}

// isUniform reports whether a value is the same in all lanes.
func (p *plan) isUniform(v *ssa.Value) bool {
	return p.loop.IsInvariant(v) || p.nodeOf[v].role == uniform
}

// classify makes the nodes, and finds out which differ from lane to lane.
func (p *plan) classify() *refusal {
	p.nodeOf = map[*ssa.Value]*node{}
	for v := range p.loop.Instructions() {
		if !v.Op.IsTerminator() && !isIdle(v) {
			n := &node{Value: v, order: len(p.nodes), isIndex: true}
			p.nodes, p.nodeOf[v] = append(p.nodes, n), n
		}
	}
	for _, b := range p.loop.Blocks {
		if len(b.Succs) > 1 && !p.keepsFlow() && !p.isTest(b) && !p.loop.IsInvariant(b.Term().Operand(0)) {
			p.conditions = append(p.conditions, p.nodeOf[b.Term().Operand(0)])
		}
	}
	for phi := range p.loop.Header.Phis() {
		n := p.nodeOf[phi]
		if iv, ok := p.recurrences.InductionOf(p.loop, phi); ok {
			n.role, n.step = induction, iv.Step
		} else {
			n.role, n.isIndex = widened, false
		}
	}
	for changed := true; changed; { // once more for each level of loops inside
		changed = false
		for _, n := range p.nodes {
			changed = !p.isCarried(n.Value) && p.spread(n) || changed
		}
	}
	for _, n := range p.nodes {
		isAccess := n.Op == ssa.OpLoad || n.Op == ssa.OpStore
		switch {
		case isAccess:
		case n.Op != ssa.OpPhi && n.CanTrap() && p.isMasked(n.Block):
			return refuse("%s may trap in an iteration that skips it", n.Value)
		case n.Op == ssa.OpPhi && n.role != uniform && !widen.IsElement(n.Type):
			return refuse("%s has a type that has no vectors", n.Value)
		case n.Op != ssa.OpPhi && n.role == widened && !widen.Can(n.Value):
			n.role = replicated
		}
	}
	return nil
}

// spread works out from its operands whether a node differs between lanes, and reports whether that is news.
func (p *plan) spread(n *node) bool {
	differs := p.isBlend(n.Value) || n.Op == ssa.OpStore
	isIndex := !differs
	for _, x := range p.operands(n.Value) {
		differs, isIndex = differs || x.role != uniform, isIndex && x.isIndex
	}
	// Each lane of a frozen value must be the same wherever it is used.
	isIndex = isIndex && (!differs || n.Op != ssa.OpLoad && n.Op != ssa.OpFreeze)
	changed := differs != (n.role != uniform) || isIndex != n.isIndex
	n.isIndex = isIndex
	if differs {
		n.role = widened
	}
	return changed
}

// findResults marks what the code after the loop needs from its last iteration, unless the original loop is left to run that.
// Some values are held, and count as used. It reports whether it found any new one.
func (p *plan) findResults(held map[*ssa.Value]bool) (found bool) {
	p.keepsLast = p.keepsLast || p.latchTest() == nil
	for _, n := range p.nodes {
		if n.isResult || !p.ed.Dom().Dominates(n.Block, p.loop.Latch()) || !held[n.Value] && !loops.IsUsedAfter(p.loop, n.Value) {
			continue
		}
		n.isResult, found = true, true
		if n.reduction != nil && n != n.reduction.next {
			p.keepsLast = true
		}
	}
	return found
}

func (p *plan) explain() {
	if !p.ed.Explain {
		return
	}
	text := fmt.Sprintf("loop vectorized: %d iterations at once", p.stages[0])
	if p.keepsFlow() {
		text += ", which share the loops inside it"
	}
	if len(p.deps.Checks) > 0 && !p.isSafe.IsConst(ssa.ConstInt) {
		text += ", if a check finds that its accesses do not overlap"
	}
	p.ed.Remarkf(p.loop.Latch().Term(), text)
}
