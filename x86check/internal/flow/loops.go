package flow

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

	graph Graph
}

// Loops finds the loops of a graph that has at least an entry.
func (g Graph) Loops() *Nest {
	root := &Loop{Count: 1}
	n := &Nest{Loops: []*Loop{root}, Of: make([]*Loop, len(g)), graph: g}
	s := newSearch(g)
	for i := 0; i < len(n.Loops); i++ {
		loop := n.Loops[i]
		follows := func(to int) bool { return loop == root || n.Of[to] == loop && to != loop.Header }
		for _, component := range s.components([]int{loop.Header}, follows) {
			p, owner := part{node: component.Nodes[0]}, loop
			if component.Cyclic {
				p.inner = &Loop{Parent: loop, Depth: loop.Depth + 1, Header: p.node, Nodes: component.Nodes, Count: 1}
				n.Loops = append(n.Loops, p.inner)
				owner = p.inner
			}
			for _, node := range component.Nodes {
				n.Of[node] = owner
			}
			loop.parts = append(loop.parts, p)
		}
	}
	root.number(0)
	return n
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
