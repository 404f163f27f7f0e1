// Package flow guesses how often the nodes of a flow graph run. Node 0 is the entry.
package flow

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/graph"
)

// Loop is a cycle of a graph, or as the root of a [Nest] the whole of it. In an irreducible
// cycle, the entry that is found first stands as the header.
type Loop struct {
	Parent *Loop
	// Depth is 0 for the root.
	Depth  int
	Header int
	// Nodes includes those of the inner loops.
	Nodes []int
	// Count is how often the body runs each time the loop is entered. It starts as 1.
	Count float64

	// parts are the loop's own nodes and its inner loops. Each comes after those that it leads
	// to within one iteration, so the header is the last.
	parts []part
	// In a preorder of the nest, the loop is at first, and with its inner loops takes size places.
	first, size int
}

// part is a node, or an inner loop with its header as the node.
type part struct {
	node  int
	inner *Loop
}

// Nest is the loops of a graph.
type Nest struct {
	// Loops starts with the root, and has each loop before its inner ones.
	Loops []*Loop
	// Of is each node's innermost loop, or nil if the entry does not reach the node.
	Of []*Loop

	graph graph.Graph
}

// NewNest finds the loops of a graph that has at least an entry.
func NewNest(g graph.Graph) *Nest {
	s := newSearch(g)
	var finder graph.LoopFinder
	finder.Find(len(s.preorder), s.headers, func(to []int32, node int32) []int32 { return append(to, s.preds[node]...) })

	root := &Loop{Count: 1}
	n := &Nest{Loops: []*Loop{root}, Of: make([]*Loop, len(g)), graph: g}
	found := func(index int) *Loop {
		if index == graph.NoLoop {
			return root
		}
		return n.Loops[1+index]
	}
	for i, header := range s.headers {
		parent := found(finder.Loops[i].Parent)
		n.Loops = append(n.Loops, &Loop{Parent: parent, Depth: parent.Depth + 1, Header: s.preorder[header.Node], Count: 1})
	}
	for i, node := range s.preorder {
		n.Of[node] = found(finder.Innermost(i))
		for loop := n.Of[node]; loop != root; loop = loop.Parent {
			loop.Nodes = append(loop.Nodes, node)
		}
	}
	for _, node := range s.postorder {
		loop := n.Of[node]
		loop.parts = append(loop.parts, part{node: node})
		if loop != root && loop.Header == node {
			loop.Parent.parts = append(loop.Parent.parts, part{node: node, inner: loop})
		}
	}
	root.number(0)
	return n
}

// search is a depth-first search from the entry.
type search struct {
	preorder, postorder []int
	// In headers and preds, a node goes by its index in the preorder.
	headers []graph.Header
	preds   [][]int32
}

func newSearch(g graph.Graph) *search {
	s := &search{preds: make([][]int32, len(g))}
	index, visited := make([]int32, len(g)), make([]bool, len(g))
	var visit func(node int)
	visit = func(node int) {
		own := int32(len(s.preorder))
		index[node], visited[node] = own, true
		s.preorder = append(s.preorder, node)
		for _, to := range g[node] {
			if !visited[to] {
				visit(to)
			}
			s.preds[index[to]] = append(s.preds[index[to]], own)
		}
		// The edges that are known so far from this node or a later one come from its subtree.
		if slices.ContainsFunc(s.preds[own], func(from int32) bool { return from >= own }) {
			s.headers = append(s.headers, graph.Header{Node: own, End: int32(len(s.preorder))})
		}
		s.postorder = append(s.postorder, node)
	}
	visit(0)
	slices.SortFunc(s.headers, func(a, b graph.Header) int { return cmp.Compare(a.Node, b.Node) })
	return s
}

func (l *Loop) number(first int) {
	l.first, l.size = first, 1
	for _, p := range l.parts {
		if p.inner != nil {
			p.inner.number(first + l.size)
			l.size += p.inner.size
		}
	}
}

// Contains reports whether inner is l or lies in it. Inner may be nil.
func (l *Loop) Contains(inner *Loop) bool {
	return inner != nil && l.first <= inner.first && inner.first < l.first+l.size
}
