package loopvectorize

import (
	"math"
	"math/bits"
)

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
			widest = max(widest, p.shapeOf(n, 1).Bits)
			if !p.keepsFlow() || p.ed.Dom().Loop(n.Block).Height == 0 {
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

// widerSaving returns the percentage that some lanes must save over fewer. That is less if a long loop is sure to leave nothing over.
func (p *plan) widerSaving(lanes int64) int {
	const long = 8 // iterations of the vector loop
	if p.isExact && !p.keepsLast && p.mostTrips%lanes == 0 && p.mostTrips >= long*lanes {
		return minWiderSaving / 2
	}
	return minWiderSaving
}

// chooseLanes picks the stages.
func (p *plan) chooseLanes() *refusal {
	const percent = 100
	scalar, most := p.cost(1)*percent, p.mostLanes()
	asked := hintOf(p.ed, p.loop, "vectorize.width")
	isForced := asked > 1 || hintOf(p.ed, p.loop, "vectorize.enable") > 0
	best, bestCost := int64(0), math.MaxInt/percent
	for lanes := int64(2); lanes <= most; lanes *= 2 {
		if cost := p.cost(lanes) * percent / int(lanes); cost*percent < bestCost*(percent-p.widerSaving(lanes)) && p.mayGrowBy(lanes, isForced) {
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
	const (
		ratio = 4  // of the lanes of the two loops
		least = 16 // lanes of the first, unless it is a nest
		most  = 8  // lanes of the second
	)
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
