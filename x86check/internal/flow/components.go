// Package flow finds the cycles and loops of a graph, and guesses how often its nodes run.
package flow

import "slices"

// Graph lists the successors of each node. Node 0 is the entry.
type Graph [][]int

// Component is a strongly connected component.
type Component struct {
	// Nodes starts with the node by which the search entered.
	Nodes []int
	// Cyclic is false for a single node without an edge to itself.
	Cyclic bool
}

// Components returns the components of the whole graph. Each comes after those that it leads to.
func (g Graph) Components() []Component {
	nodes := make([]int, len(g))
	for i := range nodes {
		nodes[i] = i
	}
	return newSearch(g).components(nodes, func(int) bool { return true })
}

// search is Tarjan's algorithm, with memory that serves for many parts of one graph.
type search struct {
	graph Graph
	// position is a node's place on the stack, counted from 1. It is 0 before the node is
	// visited, and closed once it is in a component.
	position []int
}

const closed = int(^uint(0) >> 1)

func newSearch(g Graph) *search { return &search{g, make([]int, len(g))} }

// components returns what the roots reach by the edges to nodes that follows accepts.
func (s *search) components(roots []int, follows func(to int) bool) []Component {
	var found []Component
	var stack []int
	var visit func(node int) (lowest int)
	visit = func(node int) int {
		stack = append(stack, node)
		position := len(stack)
		s.position[node] = position
		lowest := closed
		for _, to := range s.graph[node] {
			switch {
			case !follows(to):
			case s.position[to] == 0:
				lowest = min(lowest, visit(to))
			default:
				lowest = min(lowest, s.position[to])
			}
		}
		if lowest < position {
			return lowest
		}
		members := slices.Clone(stack[position-1:])
		stack = stack[:position-1]
		for _, member := range members {
			s.position[member] = closed
		}
		found = append(found, Component{members, lowest == position})
		return closed
	}
	for _, root := range roots {
		if s.position[root] == 0 {
			visit(root)
		}
	}
	for _, component := range found {
		for _, node := range component.Nodes {
			s.position[node] = 0
		}
	}
	return found
}

// Membership returns for each of a graph's nodes the index of its component.
func Membership(components []Component) []int {
	size := 0
	for _, component := range components {
		size += len(component.Nodes)
	}
	componentOf := make([]int, size)
	for i, component := range components {
		for _, node := range component.Nodes {
			componentOf[node] = i
		}
	}
	return componentOf
}
