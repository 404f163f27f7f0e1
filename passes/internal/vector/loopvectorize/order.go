package loopvectorize

import (
	"slices"

	"github.com/llopt/llopt/passes/internal/analysis/dependence"
)

// reorder puts the accesses in an order in which each comes after what it is computed from, and after those that touch its
// bytes first. That may differ from the loop's: in a[i] = x; y = a[i + 1], all lanes must load before any stores.
// It reports whether there is such an order.
func (p *plan) reorder(reversed []dependence.Pair) bool {
	before := map[*access][]*access{}
	for _, pair := range p.deps.Ordered {
		first, second := p.nodeOf[pair.Earlier.Value].access, p.nodeOf[pair.Later.Value].access
		if slices.Contains(reversed, pair) {
			first, second = second, first
		}
		before[second] = append(before[second], first)
	}
	for _, a := range p.accesses {
		sources := p.sources(a.node, make([]bool, len(p.nodes)))
		for _, other := range p.accesses {
			if sources[other.node.order] {
				before[a] = append(before[a], other)
			}
		}
	}
	var ordered, path []*access
	var place func(a *access) bool
	place = func(a *access) bool {
		if slices.Contains(ordered, a) || slices.Contains(path, a) {
			return !slices.Contains(path, a)
		}
		path = append(path, a)
		for _, other := range before[a] {
			if !place(other) {
				return false
			}
		}
		ordered, path = append(ordered, a), path[:len(path)-1]
		return true
	}
	for _, a := range p.accesses {
		if !place(a) {
			return false
		}
	}
	p.accesses = ordered
	return true
}
