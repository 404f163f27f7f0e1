package x86check

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/graph"
)

// recursion is where the cycles of calls are cut, by function name.
type recursion struct {
	// heads holds functions such that every cycle of calls passes one, as every loop passes its header.
	heads map[string]bool
	// alwaysRecursive holds the heads that are recursive in every version.
	alwaysRecursive map[string]bool
}

func findRecursion(versions []*version) recursion {
	r := recursion{heads: recursionHeads(versions), alwaysRecursive: map[string]bool{}}
	cyclicIn := map[string]int{}
	for _, v := range versions {
		for _, component := range v.callGraph(noFunction).Components() {
			if !component.Cyclic {
				continue
			}
			for _, node := range component.Nodes {
				cyclicIn[v.funcs[node].name]++
			}
		}
	}
	for name := range r.heads {
		r.alwaysRecursive[name] = cyclicIn[name] == len(versions)
	}
	return r
}

// functionsPerHead is how many functions of a cycle earn it a further head in the same round. With
// one head a round, cutting a large cycle would take quadratic time.
const functionsPerHead = 64

// recursionHeads chooses functions, by name, such that every cycle of calls in every version
// passes one. It prefers those that all versions have, so that a cycle is cut at the same place
// whatever was inlined into it.
func recursionHeads(versions []*version) map[string]bool {
	heads := map[string]bool{}
	missing := func(fn *compiled) (n int) {
		for _, v := range versions {
			if v.byName[fn.name] == nil {
				n++
			}
		}
		return n
	}
	smallestFirst := slices.SortedStableFunc(slices.Values(versions), func(a, b *version) int { return len(a.funcs) - len(b.funcs) })
	for _, v := range smallestFirst {
		for cyclic := true; cyclic; {
			cyclic = false
			succs := v.callGraph(func(callee *compiled) bool { return heads[callee.name] })
			components := succs.Components()
			componentOf := graph.Membership(components)
			callers := make([]int, len(succs)) // calls from the same component
			for from, callees := range succs {
				for _, to := range callees {
					if componentOf[from] == componentOf[to] {
						callers[to]++
					}
				}
			}
			for _, component := range components {
				if !component.Cyclic {
					continue
				}
				cyclic = true
				candidates := slices.SortedFunc(slices.Values(component.Nodes), func(a, b int) int {
					return cmp.Or(missing(v.funcs[a])-missing(v.funcs[b]), callers[b]-callers[a], cmp.Compare(v.funcs[a].name, v.funcs[b].name))
				})
				for _, node := range candidates[:1+len(candidates)/functionsPerHead] {
					heads[v.funcs[node].name] = true
				}
			}
		}
	}
	return heads
}
