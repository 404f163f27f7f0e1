package loopvectorize

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

// needs is in which forms the vector loop needs a value.
type needs struct {
	// widths has a bit for each width of the vectors that are needed, which is the width itself.
	widths int64
	// first is set if its first lane is needed as a scalar, and each if all are.
	first, each bool
}

// isCopied reports whether a node's lanes are computed as scalars when they are needed so, rather than taken out of its vector.
func isCopied(n *node) bool {
	return n.role == replicated || n.isIndex || n.Op == ssa.OpGEP && n.role == widened
}

// findNeeds works back from what the loop leaves behind, as the emitter will.
func (p *plan) findNeeds() {
	for _, cond := range p.conditions {
		p.needVector(cond.Value, cond.Type.Bits)
	}
	for _, n := range p.nodes {
		switch {
		case n.access != nil:
			if n.Op == ssa.OpStore && n.access.pattern == scattered {
				p.needScalars(n.Operand(0), true)
			} else if n.Op == ssa.OpStore {
				p.needVector(n.Operand(0), n.AccessType().Bits)
			}
			p.needScalars(n.Address(), n.access.pattern == scattered && !n.access.IsAffine)
		case p.isCarried(n.Value) && n.isSerial:
			p.needScalars(n.Value, true)
		case n.role == reducing, n.role == delayed, n.isResult && !isCopied(n):
			p.needVector(n.Value, n.Type.Bits)
		}
	}
}

func (p *plan) needVector(v *ssa.Value, bits int64) {
	n := p.nodeOf[v]
	if n == nil || n.widths&bits != 0 {
		return
	}
	n.widths |= bits
	switch {
	case n.role == uniform || n.role == induction:
		p.needScalars(v, false)
	case n.role == replicated:
		p.needScalars(v, true)
	case isResize(n):
		p.needVector(n.Operand(0), min(bits, n.Operand(0).Type.Bits))
	case n.access == nil:
		for i, x := range p.operands(v) {
			p.needVector(x.Value, operandBits(n, i))
		}
	}
}

func (p *plan) needScalars(v *ssa.Value, each bool) {
	n := p.nodeOf[v]
	if n == nil {
		return
	}
	each = each && n.role != uniform || n.isSerial
	if n.each || n.first && !each {
		return
	}
	n.first, n.each = true, each
	switch {
	case n.role == induction || n.access != nil:
	case isCopied(n):
		for _, x := range p.operands(v) {
			p.needScalars(x.Value, each)
		}
	default:
		p.needVector(v, n.Type.Bits)
	}
}

// The guesses that the cost of a loop rests on.
const (
	// innerTrips is the iterations of a loop inside it.
	innerTrips = 32
	// loopOverhead is the cost of counting and of branching back, and branchCost that of a branch that goes either way.
	loopOverhead, branchCost = 2, 3
	// checkCost is that of one check before the loop.
	checkCost = 5
	// stall is the cost of a load that must wait for several stores to reach the cache.
	stall = 45
	// addressRegisters is how many addresses a loop can keep without spilling them.
	addressRegisters = 8
)

// cost returns that of some iterations that run at once. With one lane, it is that of the original loop.
func (p *plan) cost(lanes int64) (total int) {
	dom := p.ed.Dom()
	work := map[*cfg.Loop]int{}
	for _, n := range p.nodes {
		if lanes > 1 {
			work[dom.Loop(n.Block)] += p.vectorCost(n, lanes)
		} else if cost := p.scalarCost(n); p.isMasked(n.Block) {
			work[p.loop] += (cost + n.order%2) / 2
		} else {
			work[dom.Loop(n.Block)] += cost
		}
	}
	if lanes == 1 {
		work[p.loop] += branchCost*len(p.conditions) + len(p.tests) - 1
	} else {
		work[p.loop] += p.stalls(lanes)
	}
	for loop, own := range work {
		own = max(own+loopOverhead, p.latency(loop, lanes)*target.IssueWidth)
		for range loop.Depth - p.loop.Depth {
			own *= innerTrips
		}
		total += own
	}
	return total
}

func (p *plan) scalarCost(n *node) int {
	switch {
	case n.access != nil:
		return 1
	case n.isIndex && n.role != uniform && n.widths == 0: // llc makes a counter of it
		return 0
	}
	return p.unit.Operation(n.Value, target.Shape{Bits: widestOf(n.Value), Lanes: 1})
}

func widestOf(v *ssa.Value) int64 {
	if v.Op.IsCast() || v.Op.IsCompare() {
		return max(v.Type.Bits, v.Operand(0).Type.Bits)
	}
	return v.Type.Bits
}

// shapeOf returns that of the registers that a node works on. A mask is as wide as what was compared.
func (p *plan) shapeOf(n *node, lanes int64) target.Shape {
	switch {
	case n.access != nil:
		return target.Shape{Bits: n.AccessType().Bits, Lanes: lanes}
	case n.Op.IsCast() || n.Op == ssa.OpFCmp:
		return target.Shape{Bits: widestOf(n.Value), Lanes: lanes}
	case n.bits == 1:
		for _, x := range p.operands(n.Value) {
			if x.order < n.order {
				return p.shapeOf(x, lanes)
			}
		}
	}
	return target.Shape{Bits: max(n.bits, byteBits), Lanes: lanes}
}

func (p *plan) vectorCost(n *node, lanes int64) (cost int) {
	unit, shape := p.unit, p.shapeOf(n, lanes)
	for bits := int64(byteBits); bits <= n.widths; bits *= 2 {
		if n.widths&bits != 0 {
			cost += p.resizeCost(n, target.Shape{Bits: bits, Lanes: lanes})
		}
	}
	scalars := 0
	if n.each {
		scalars = int(lanes)
	} else if n.first {
		scalars = 1
	}
	switch {
	case n.access != nil:
		cost += p.accessCost(n.access, shape)
		if n.access.pattern != scattered && n.access.pattern != same {
			cost += scalars * unit.Lane(shape.Bits)
		}
		return cost
	case isCopied(n) && n.each:
		cost += scalars * max(1, unit.Operation(n.Value, target.Shape{Bits: shape.Bits, Lanes: 1}))
	case isCopied(n):
		cost += scalars * p.scalarCost(n)
	default:
		cost += scalars * unit.Lane(shape.Bits)
	}
	switch {
	case n.widths == 0:
	case n.role == replicated:
		cost += int(lanes) * unit.Lane(shape.Bits)
	case n.role == delayed:
		cost += 2 * unit.Registers(shape)
	case p.isBlend(n.Value):
		cost += (n.NumOperands() - 1) * unit.Blend() * unit.Registers(shape)
	case n.role == widened:
		cost += unit.Operation(n.Value, shape)
	}
	return cost
}

// resizeCost returns that of getting a node's vector in some shape, from the one that it is computed in.
func (p *plan) resizeCost(n *node, to target.Shape) int {
	const splat = 2
	from := target.Shape{Bits: resultBits(n), Lanes: to.Lanes}
	switch {
	case n.role == uniform:
		return splat
	case n.role == induction:
		return splat + p.unit.Registers(to)
	case isResize(n):
		from.Bits = min(to.Bits, n.Operand(0).Type.Bits)
	}
	switch from.Bits {
	case to.Bits:
		return 0
	case 1:
		return p.unit.Registers(to)
	}
	return p.unit.Resize(from, to.Bits)
}

func (p *plan) accessCost(a *access, shape target.Shape) int {
	unit, cost := p.unit, p.unit.Registers(shape)
	switch {
	case a.pattern == same:
		return 1
	case a.pattern == scattered:
		each := 1
		if a.node.widths != 0 && shape.Bits < 64 {
			each = unit.Lane(shape.Bits)
		}
		if _, constant := a.Stride(); a.IsAffine && !constant && shape.Lanes > addressRegisters {
			each++
		}
		return each*int(shape.Lanes) + cost
	case a.pattern == interleaved:
		stride := len(a.group.members)
		if a == a.group.at {
			return stride*cost + unit.Interleave(shape, int64(stride))
		}
		return unit.Interleave(shape, int64(stride))
	case a.Conditional && !a.isHarmless:
		cost = unit.Masked(shape, a.Op == ssa.OpStore)
	case a.Conditional && a.Op == ssa.OpStore:
		cost *= 2 + unit.Blend()
	}
	if a.pattern == backwards {
		cost += unit.Permute(shape)
	}
	return cost
}

// stalls returns the cost of the loads that read parts of vectors which were just stored.
func (p *plan) stalls(lanes int64) (cost int) {
	const reachesCache = 256 // bytes, after which a store has left the queue
	for _, distance := range p.deps.Forwarded {
		if distance < reachesCache && distance%min(p.unit.Bits/8, lanes*p.narrowestAccess()) != 0 {
			cost += stall
		}
	}
	return cost
}

func (p *plan) narrowestAccess() int64 {
	return slices.MinFunc(p.accesses, func(a, b *access) int { return cmp.Compare(a.Size(), b.Size()) }).Size()
}

// latency returns the cycles for which an iteration of a loop waits on the one before.
func (p *plan) latency(loop *cfg.Loop, lanes int64) (longest int) {
	_, back := loop.Sides()
	for phi := range loop.Header.Phis() {
		start, next := p.nodeOf[phi], p.nodeOf[phi.Operand(back)]
		if start.isIndex || start.role == delayed || next == nil || next.order < start.order {
			continue
		}
		ready := make([]int, next.order+1) // from 1, by order
		ready[start.order] = 1
		for _, n := range p.nodes[start.order+1 : next.order+1] {
			for _, x := range p.operands(n.Value) {
				if x.order < n.order && ready[x.order] > 0 {
					ready[n.order] = max(ready[n.order], ready[x.order]+p.ed.Target().Latency(n.Value))
				}
			}
		}
		if start.isSerial {
			longest = max(longest, (ready[next.order]-1)*int(lanes))
		}
		longest = max(longest, ready[next.order]-1)
	}
	return longest
}

// The bounds on the lanes. The widest vector may fill several registers, which is as good as unrolling, but all must fit in sixteen.
const (
	maxLanes                   = 64
	maxRegisters, maxIfComplex = 4, 2
	// maxSimple is the most vector instructions that a loop has which is not complex.
	maxSimple = 14
)

// mostLanes returns the most lanes that the registers and the dependences allow.
func (p *plan) mostLanes() int64 {
	widest, vectors := int64(byteBits), 0
	for _, n := range p.nodes {
		if (n.widths != 0 || n.access != nil) && n.role != uniform && !isResize(n) {
			if widest = max(widest, p.shapeOf(n, 1).Bits); !p.keepsFlow() || p.ed.Dom().Loop(n.Block).Height == 0 {
				vectors++
			}
		}
	}
	registers := int64(maxRegisters)
	if vectors > maxSimple {
		registers = maxIfComplex
	}
	lanes := registers * p.unit.Bits / widest
	trips := p.mostTrips
	if p.keepsLast {
		trips--
	}
	return min(lanes, maxLanes, p.deps.MaxLanes, trips)
}

// minSaving is the percentage of its time that a loop must lose, and minWiderSaving what more lanes must save on top.
const minSaving, minWiderSaving = 15, 12

// chooseLanes picks the stages.
func (p *plan) chooseLanes() *refusal {
	const percent = 100
	scalar, most := p.cost(1)*percent, p.mostLanes()
	asked := hintOf(p.ed, p.loop, "vectorize.width")
	isForced := asked > 1 || hintOf(p.ed, p.loop, "vectorize.enable") > 0
	best, bestCost := int64(0), math.MaxInt/percent
	for lanes := int64(2); lanes <= most; lanes *= 2 {
		if cost := p.cost(lanes) * percent / int(lanes); cost*percent < bestCost*(percent-minWiderSaving) && p.mayGrowBy(lanes, isForced) {
			best, bestCost = lanes, cost
		}
	}
	if asked > 1 && asked&(asked-1) == 0 && asked <= min(p.deps.MaxLanes, maxLanes) {
		best = asked
	}
	p.saving = percent - bestCost*percent/scalar
	switch {
	case most < 2:
		return refuse("it has too few iterations")
	case best == 0:
		return refuse("the code would grow")
	case isForced:
		p.saving = percent
	case p.saving < minSaving:
		return refuse("vectors would be no faster")
	default:
		p.minTrips = int64(len(p.deps.Checks) * checkCost * percent / (scalar - bestCost))
	}
	if p.minTrips > p.mostTrips {
		return refuse("it has too few iterations to pay for checking that its accesses do not overlap")
	}
	p.stages = []int{int(best)}
	if narrower := p.lanesAfter(best); narrower > 1 && p.cost(narrower)*percent/int(narrower) < scalar*(percent-minSaving)/percent {
		p.stages = append(p.stages, int(narrower))
	}
	return nil
}

// mayGrowBy reports whether the code may have a vector loop of some lanes. Small code has one only in place of the original.
func (p *plan) mayGrowBy(lanes int64, isForced bool) bool {
	if !p.ed.WantsSmall() || isForced {
		return true
	}
	replaces := p.isExact && p.mostTrips%lanes == 0 && !p.keepsLast && len(p.deps.Checks) == 0
	size := 0
	for _, n := range p.nodes {
		size += p.vectorCost(n, lanes) - p.scalarCost(n)
		if n.role == reducing {
			size += 2 * bits.Len64(uint64(lanes))
		}
	}
	return replaces && size <= 0
}

// lanesAfter returns those of a second vector loop, for what the first leaves over. It is 0 if that is too little.
func (p *plan) lanesAfter(first int64) int64 {
	const ratio, least, most = 4, 16, 8
	left := first - 1
	if p.isExact && !p.keepsLast {
		left = p.mostTrips % first
	}
	lanes := min(first/ratio, most)
	if first < least && !p.keepsFlow() || left < lanes {
		return 0
	}
	return lanes
}
