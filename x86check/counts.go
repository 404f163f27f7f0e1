package x86check

import "github.com/llopt/llopt/internal/graph"

// weighRun weighs a version's functions by their counts, over the whole run.
//
// The counts do not tell for whom a function ran. As in gprof, its callers share its work by the
// number of their calls, and functions that call each other are taken as one.
func (v *version) weighRun() []weighed {
	all := make([]weighed, len(v.funcs))
	components := v.callGraph(noFunction).Components()
	componentOf := graph.Membership(components)
	// For each component, its work with that of its callees, and how often it is called from outside.
	works, entries := make([]work, len(components)), make([]float64, len(components))
	for at, component := range components {
		for _, node := range component.Nodes {
			fn, w := v.funcs[node], &all[node]
			for i, block := range fn.asm.Blocks {
				count, calls := float64(block.Count), float64(fn.asm.Blocks[0].Count)
				if i == 0 {
					entries[at] += calls
				}
				w.frequencies = append(w.frequencies, count/max(calls, 1))
				w.own.add(workOf(fn.blocks[i]), count)
				for _, c := range fn.calls[i] {
					switch {
					case c.callee == nil:
						works[at].add(c.unfollowed(), count)
					case componentOf[c.callee.index] == at:
						entries[at] -= count
					default:
						callee := componentOf[c.callee.index]
						works[at].add(works[callee], min(count/max(entries[callee], 1), 1))
					}
				}
			}
			works[at].add(w.own, 1)
		}
		for _, node := range component.Nodes {
			if len(v.funcs[node].blocks) > 0 && v.funcs[node].asm.Blocks[0].Count > 0 {
				all[node].total = works[at]
			}
		}
	}
	return all
}
