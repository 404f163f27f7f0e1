// Package graph finds the strongly connected components and the loops of a directed graph whose nodes are numbers.
// Flow graphs, of IR or of machine code, and call graphs all go through it.
package graph

import (
	"math"
	"slices"
)

// Graph lists the successors of each node.
type Graph [][]int

// Component is a strongly connected component.
type Component struct {
	// Nodes starts with the node by which the search entered.
	Nodes []int
	// Cyclic is false for a single node without an edge to itself.
	Cyclic bool
}

// Components returns the components of a graph. Each comes after those that it leads to.
// This is Tarjan's algorithm, without recursion, since a chain of calls may be as long as the module.
func (g Graph) Components() []Component {
	// frame is a node on the search's path, with the lowest position that its subtree has an edge to so far.
	type frame struct{ node, nextEdge, lowest int }
	const unvisited, closed = 0, math.MaxInt
	var (
		components = make([]Component, 0, len(g))
		nodes      = make([]int, 0, len(g)) // backs those of the components
		path       []frame
		open       []int                 // the visited nodes that are in no component yet
		position   = make([]int, len(g)) // in open, from 1
	)
	visit := func(node int) {
		open = append(open, node)
		position[node] = len(open)
		path = append(path, frame{node: node, lowest: closed})
	}
	for root := range g {
		if position[root] == unvisited {
			visit(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if top.nextEdge < len(g[top.node]) {
				to := g[top.node][top.nextEdge]
				top.nextEdge++
				if position[to] == unvisited {
					visit(to)
				} else {
					top.lowest = min(top.lowest, position[to])
				}
				continue
			}
			path = path[:len(path)-1]
			own := position[top.node]
			if top.lowest < own {
				parent := &path[len(path)-1]
				parent.lowest = min(parent.lowest, top.lowest)
				continue
			}
			start := len(nodes)
			nodes = append(nodes, open[own-1:]...)
			members := slices.Clip(nodes[start:])
			open = open[:own-1]
			for _, member := range members {
				position[member] = closed
			}
			components = append(components, Component{Nodes: members, Cyclic: top.lowest == own})
		}
	}
	return components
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
