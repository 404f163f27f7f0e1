package graph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/graph"
)

// leadsTo returns the nodes that a path of at least one edge leads to.
func leadsTo(g graph.Graph, from int) []bool {
	reached := make([]bool, len(g))
	for work := slices.Clone(g[from]); len(work) > 0; work = work[1:] {
		if node := work[0]; !reached[node] {
			reached[node] = true
			work = append(work, g[node]...)
		}
	}
	return reached
}

func TestComponentsAreTheNodesThatReachEachOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		g := make(graph.Graph, 1+random.IntN(10))
		for node := range g {
			for range random.IntN(3) {
				g[node] = append(g[node], random.IntN(len(g)))
			}
		}
		components := g.Components()
		componentOf := graph.Membership(components)
		for a := range g {
			reached := leadsTo(g, a)
			if components[componentOf[a]].Cyclic != reached[a] {
				t.Fatalf("%v: %v is wrong on whether %d lies on a cycle", g, components, a)
			}
			for b := range g {
				together := a == b || reached[b] && leadsTo(g, b)[a]
				if together != (componentOf[a] == componentOf[b]) || reached[b] && componentOf[b] > componentOf[a] {
					t.Fatalf("%v: %v is wrong on %d and %d", g, components, a, b)
				}
			}
		}
	}
}

// The cycle of 2 and 3 is entered at both. Only through its second entry does 5 lead back to 1.
func TestLoopTakesInEveryEntryOfAnInnerOne(t *testing.T) {
	preds := [][]int32{0: {}, 1: {0, 4}, 2: {1, 3}, 3: {2, 5}, 4: {3}, 5: {1}}
	var finder graph.LoopFinder
	finder.Find(len(preds), []graph.Header{{Node: 1, End: 6}, {Node: 2, End: 5}}, func(to []int32, node int32) []int32 {
		return append(to, preds[node]...)
	})
	for node, want := range []int{graph.NoLoop, 0, 1, 1, 0, 0} {
		if got := finder.Innermost(node); got != want {
			t.Errorf("node %d is in loop %d, want %d", node, got, want)
		}
	}
	if outer, inner := finder.Loops[0], finder.Loops[1]; outer.Parent != graph.NoLoop || inner.Parent != 0 {
		t.Errorf("the parents are %d and %d", outer.Parent, inner.Parent)
	}
}
