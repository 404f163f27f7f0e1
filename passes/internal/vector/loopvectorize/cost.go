package loopvectorize

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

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
			work[p.loop] += (cost + n.order%2) / 2 // it is taken to run half of the time; every other one rounds up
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
	return p.unit.Operation(n.Value, target.Shape{Bits: target.WidestBits(n.Value), Lanes: 1})
}

// shapeOf returns that of the registers that a node works on. A mask is as wide as what was compared.
func (p *plan) shapeOf(n *node, lanes int64) target.Shape {
	switch {
	case n.access != nil:
		return target.Shape{Bits: n.AccessType().Bits, Lanes: lanes}
	case n.Op.IsCast() || n.Op == ssa.OpFCmp:
		return target.Shape{Bits: target.WidestBits(n.Value), Lanes: lanes}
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
