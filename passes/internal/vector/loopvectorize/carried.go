package loopvectorize

import (
	"iter"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file sorts out the phis of the header that are no counters.

// findCarried gives each phi of the header a role.
func (p *plan) findCarried() *refusal {
	for phi := range p.loop.Header.Phis() {
		n := p.nodeOf[phi]
		if n.role == induction {
			continue
		}
		dependents := p.dependents(n)
		if p.findReduction(n, dependents) {
			continue
		}
		if refused := p.findCycle(n, dependents); refused != nil {
			return refused
		}
	}
	return nil
}

// inputs yields the nodes that one is computed from, those of its masks included. Counters count as known.
func (p *plan) inputs(n *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n.role == induction {
			return
		}
		for _, x := range p.operands(n.Value) {
			if !yield(x) {
				return
			}
		}
		if p.isBlend(n.Value) || n.Memory() != 0 && p.isMasked(n.Block) {
			for _, cond := range p.conditions {
				if cond.order < n.order && !yield(cond) {
					return
				}
			}
		}
	}
}

// sources marks, by order, all that a node is computed from, in this iteration or in earlier ones.
func (p *plan) sources(n *node, marked []bool) []bool {
	for x := range p.inputs(n) {
		if !marked[x.order] {
			marked[x.order] = true
			p.sources(x, marked)
		}
	}
	return marked
}

// dependents marks a phi, and all that is computed from it.
func (p *plan) dependents(phi *node) []bool {
	marked := make([]bool, len(p.nodes))
	marked[phi.order] = true
	for changed := true; changed; {
		changed = false
		for _, n := range p.nodes {
			for x := range p.inputs(n) {
				if marked[x.order] && !marked[n.order] {
					marked[n.order], changed = true, true
				}
			}
		}
	}
	return marked
}

// findCycle plans for a phi whose lanes each come from the lane before: by a shuffle, or else one after the other.
func (p *plan) findCycle(phi *node, dependents []bool) *refusal {
	sources := p.sources(phi, make([]bool, len(p.nodes)))
	var firstUser *node
	for _, n := range p.nodes {
		isSource, isDependent, isAccess := sources[n.order], dependents[n.order], n.Memory() != 0
		if isAccess && isDependent && firstUser == nil {
			firstUser = n
		}
		if isAccess && isSource && firstUser != nil { // all lanes of the phi are needed before this load is reached
			p.tooEarly = refuse("%s depends on what %s read in the iteration before", firstUser.Value, n.Value)
		}
		switch isOnCycle := isSource && isDependent; {
		case isOnCycle && isAccess:
			return p.tooEarly
		case isOnCycle && n.Op == ssa.OpPhi && !p.isCarried(n.Value), isDependent && p.keepsFlow() && (!isOnCycle || !p.runsOnce(n.Block)):
			return refuse("each iteration waits for the last, by %s", phi.Value)
		case isOnCycle:
			n.role, n.isSerial = replicated, true
		}
	}
	if !phi.isSerial {
		phi.role = delayed
	}
	return nil
}

// runsOnce reports whether a block runs just once in every iteration.
func (p *plan) runsOnce(b *ssa.Block) bool {
	return p.ed.Dom().Loop(b) == p.loop && p.ed.Dom().Dominates(b, p.loop.Latch())
}
