package program

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/graph"
	"github.com/llopt/llopt/llirext/ssa"
)

// Schedule counts the calls in the globals that are in use, and puts their functions in order.
func (p *Program) Schedule() {
	for _, g := range p.Pinned {
		p.Node(g).AddressTaken = true
	}
	for _, g := range p.InUse {
		for _, ref := range p.Node(g).References {
			if n := p.Node(ref.To); ref.IsCall {
				n.Calls++
				n.AlwaysInlined = n.AlwaysInlined || ref.IsAlwaysInline
			} else {
				n.AddressTaken = true
			}
		}
	}
	// Each step keeps the order of the one before wherever its own edges allow. A function whose address
	// is merely taken should come first too, since a call through that address may become direct.
	order := p.Reached(p.InUse)
	order = p.postorder(order, isCall)
	p.findCycles(order)
	order = p.postorder(order, func(ref ssa.Reference) bool {
		return ref.IsAlwaysInline || ref.IsCall && ref.To.Attrs.Has(ssa.AttrAlwaysInline)
	})
	p.Order = p.byLevel(order)
	for i, g := range p.Order {
		n := p.Node(g)
		n.rank = int32(i + 1)
		n.done.Add(1)
	}
}

func isCall(ref ssa.Reference) bool { return ref.IsCall }

// postorder returns what can be reached from some roots, each global after all that it leads to, cycles aside.
func (p *Program) postorder(roots []*ssa.Global, follows func(ssa.Reference) bool) (order []*ssa.Global) {
	type frame struct {
		g    *ssa.Global
		rest []ssa.Reference
	}
	var stack []frame
	seen := make([]bool, len(p.nodes))
	visit := func(g *ssa.Global) {
		if !seen[g.Index] {
			seen[g.Index] = true
			stack = append(stack, frame{g, p.Node(g).References})
		}
	}
	for _, root := range roots {
		visit(root)
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			if len(top.rest) == 0 {
				order, stack = append(order, top.g), stack[:len(stack)-1]
				continue
			}
			ref := top.rest[0]
			top.rest = top.rest[1:]
			if follows(ref) {
				visit(ref.To)
			}
		}
	}
	return order
}

// Reached returns the globals that some others name, directly or not, and those themselves.
func (p *Program) Reached(roots []*ssa.Global) []*ssa.Global {
	return p.postorder(roots, func(ssa.Reference) bool { return true })
}

// findCycles marks those of some globals that can call themselves.
func (p *Program) findCycles(globals []*ssa.Global) {
	callees := make(graph.Graph, len(p.nodes))
	for _, g := range globals {
		for _, ref := range p.Node(g).References {
			if ref.IsCall && ref.To.Defined {
				callees[g.Index] = append(callees[g.Index], int(ref.To.Index))
			}
		}
	}
	for _, component := range callees.Components() {
		for _, index := range component.Nodes {
			p.nodes[index].Recursive = component.Cyclic
		}
	}
}

// byLevel returns the function definitions of an order, sorted by the longest chain of earlier functions that each
// refers to. Neighbours then seldom wait for each other. Within a level the large ones go first, so that none is left to run alone.
func (p *Program) byLevel(order []*ssa.Global) []*ssa.Global {
	levels := make([]int32, len(p.nodes))
	for _, g := range order {
		level := int32(0)
		for _, ref := range p.Node(g).References {
			level = max(level, levels[ref.To.Index])
		}
		levels[g.Index] = level + 1
	}
	order = slices.DeleteFunc(order, func(g *ssa.Global) bool { return g.Kind != ssa.GlobalFunction || !g.Defined })
	slices.SortStableFunc(order, func(a, b *ssa.Global) int {
		return cmp.Or(cmp.Compare(levels[a.Index], levels[b.Index]), cmp.Compare(len(p.Node(b).References), len(p.Node(a).References)))
	})
	return order
}
