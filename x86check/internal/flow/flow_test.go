package flow

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/graph"
)

// weigh returns the frequencies of a graph whose loops run ten times, and which ends at its last node.
func weigh(g graph.Graph, cost []float64) []float64 {
	nest := NewNest(g)
	for _, loop := range nest.Loops[1:] {
		loop.Count = 10
	}
	ends := make([]bool, len(g))
	ends[len(g)-1] = true
	return nest.Frequencies(cost, ends)
}

func TestFrequencies(t *testing.T) {
	for name, c := range map[string]struct {
		graph      graph.Graph
		cost, want []float64
	}{
		"equal ways":    {graph.Graph{{1, 2}, {3}, {3}, {}}, []float64{1, 5, 5, 1}, []float64{1, 0.5, 0.5, 1}},
		"a cheaper way": {graph.Graph{{1, 2}, {2}, {}}, []float64{1, 16, 1}, []float64{1, 0.9, 1}},
		"a dead end":    {graph.Graph{{1, 2}, {}, {}}, []float64{1, 99, 1}, []float64{1, 0, 1}},
		"tested first":  {graph.Graph{{1}, {2, 3}, {1}, {}}, []float64{1, 1, 1, 1}, []float64{1, 10, 10, 1}},
		"two exits":     {graph.Graph{{1}, {2, 3}, {1, 3}, {}}, []float64{1, 1, 1, 1}, []float64{1, 10, 10, 1}},
		"a nest":        {graph.Graph{{1}, {2}, {2, 3}, {1, 4}, {}}, []float64{1, 1, 1, 1, 1}, []float64{1, 10, 100, 10, 1}},
		"two entries":   {graph.Graph{{1, 2}, {2}, {1, 3}, {}}, []float64{1, 1, 1, 1}, []float64{1, 10, 10, 1}},
		"endless":       {graph.Graph{{1}, {1}, {}}, []float64{1, 1, 1}, []float64{1, 10, 0}},
	} {
		got := weigh(c.graph, c.cost)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestASlowerNodeNeverLowersTheTotal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		g := make(graph.Graph, 2+random.IntN(10))
		cost := make([]float64, len(g))
		for node := range g {
			cost[node] = 20 * random.Float64()
			for range random.IntN(4) {
				g[node] = append(g[node], random.IntN(len(g)))
			}
		}
		total := func() (sum float64) {
			for node, frequency := range weigh(g, cost) {
				sum += frequency * cost[node]
			}
			return sum
		}
		before := total()
		cost[random.IntN(len(g))] += 3
		if after := total(); !(after >= before*(1-1e-9)) {
			t.Fatalf("%v with the costs %v: from %v to %v", g, cost, before, after)
		}
	}
}
