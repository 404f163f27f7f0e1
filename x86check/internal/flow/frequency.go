package flow

import (
	"math"
	"slices"
)

// maxSaving bounds what a two-way branch saves by having a cheaper way, in the unit of the costs.
// It is about what the branch itself costs in cycles, so that folding one that is never taken
// does not make the code look slower.
const maxSaving = 2

// end stands for the end of an iteration, or of the function.
const end = -1

// way is an edge between the parts of a loop, and the share of the flow that takes it.
type way struct {
	to    int // an index in the loop's parts, or end
	share float64
}

// Frequencies guesses how often each node runs for one run of the graph, given what a run of
// each costs and the nodes at which the graph may end.
//
// A loop's body runs Count times, whatever its exits and wherever it tests. At a branch, ways
// of equal cost are equally likely, and a cheaper one is the less likely the more it saves. So the
// total cost rises with the cost of every node, and does not depend on how many guards stand
// before a piece of work. A way that cannot reach an end is never taken, unless there is no other.
func (n *Nest) Frequencies(cost []float64, ends []bool) []float64 {
	ways := make(map[*Loop][][]way, len(n.Loops))
	total := make(map[*Loop]float64, len(n.Loops))
	partOf := make([]int, len(n.graph))
	for _, loop := range slices.Backward(n.Loops) {
		ways[loop], _ = n.ways(loop, ends, partOf)
		rest := make([]float64, len(loop.parts)) // the cost from each part to the end
		for i, p := range loop.parts {
			rest[i] = cost[p.node]
			if p.inner != nil {
				rest[i] = total[p.inner]
			}
			rest[i] += divide(ways[loop][i], rest)
		}
		total[loop] = min(loop.Count*rest[len(rest)-1], Limit)
	}

	frequencies := make([]float64, len(n.graph))
	entered := map[*Loop]float64{n.Loops[0]: 1}
	for _, loop := range n.Loops {
		flow := make([]float64, len(loop.parts))
		flow[len(flow)-1] = min(entered[loop]*loop.Count, Limit)
		for i, p := range slices.Backward(loop.parts) {
			if p.inner != nil {
				entered[p.inner] = flow[i]
			} else {
				frequencies[p.node] = flow[i]
			}
			for _, w := range ways[loop][i] {
				if w.to != end {
					flow[w.to] += flow[i] * w.share
				}
			}
		}
	}
	return frequencies
}

// Limit is where costs and frequencies stop growing, so that their products stay finite.
const Limit = 1e100

// ways returns the edges that leave each part of a loop and stay in the loop, without their shares,
// and whether each part leads to an end. It uses partOf as scratch memory.
func (n *Nest) ways(loop *Loop, ends []bool, partOf []int) (ways [][]way, canEnd []bool) {
	isRoot := loop.Parent == nil
	ways, canEnd = make([][]way, len(loop.parts)), make([]bool, len(loop.parts))
	for i, p := range loop.parts {
		nodes := []int{p.node}
		if p.inner != nil {
			nodes = p.inner.Nodes
		}
		for _, node := range nodes {
			partOf[node] = i
		}
		var targets []int
		for _, node := range nodes {
			if isRoot && ends[node] {
				targets = append(targets, end)
			}
			for _, to := range n.graph[node] {
				switch {
				case !isRoot && to == loop.Header:
					targets = append(targets, end)
				case loop.Contains(n.Of[to]) && partOf[to] != i:
					targets = append(targets, partOf[to])
				}
			}
		}
		slices.Sort(targets)
		targets = slices.Compact(targets)

		isDeadEnd := func(to int) bool { return to != end && !canEnd[to] }
		if !all(targets, isDeadEnd) {
			targets = slices.DeleteFunc(targets, isDeadEnd)
			canEnd[i] = true
		}
		canEnd[i] = canEnd[i] || p.inner != nil && len(targets) == 0 // An endless loop is no failure.
		for _, to := range targets {
			ways[i] = append(ways[i], way{to: to})
		}
	}
	return ways, canEnd
}

func all(nodes []int, holds func(int) bool) bool {
	return !slices.ContainsFunc(nodes, func(node int) bool { return !holds(node) })
}

// divide sets the shares of the ways out of a part, and returns their mean cost.
func divide(ways []way, rest []float64) float64 {
	if len(ways) == 0 {
		return 0
	}
	costOf := func(w way) float64 {
		if w.to == end {
			return 0
		}
		return rest[w.to]
	}
	costliest, most := 0, math.Inf(-1)
	for i, w := range ways {
		if costOf(w) > most {
			costliest, most = i, costOf(w)
		}
	}
	left, mean := 1.0, most
	for i, w := range ways {
		if i != costliest {
			saving := most - costOf(w)
			ways[i].share = 2 * maxSaving / (saving + 2*maxSaving) / float64(len(ways))
			left -= ways[i].share
			mean -= ways[i].share * saving
		}
	}
	ways[costliest].share = left
	return mean
}

// MayEnd reports whether the entry leads to a node at which the graph may end, or to an endless loop.
func (n *Nest) MayEnd(ends []bool) bool {
	_, canEnd := n.ways(n.Loops[0], ends, make([]int, len(n.graph)))
	return canEnd[len(canEnd)-1]
}
