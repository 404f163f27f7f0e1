package hoist

import (
	"fmt"
	"slices"

	"github.com/llopt/llopt/passes/internal/analysis/numbering"
)

// maxExact bounds the distinct sets of values for which every group is tried. Finding the densest is NP-hard.
const maxExact = 8

// candidates returns groups of at least two arms. Each is closed: it has all arms that compute its
// values, and all values that those share.
func candidates(arms []arm) []group {
	var sets [][]numbering.Class
	for _, a := range arms {
		if !slices.ContainsFunc(sets, func(set []numbering.Class) bool { return slices.Equal(set, a.values) }) {
			sets = append(sets, a.values)
			if len(sets) > maxExact {
				return greedyCandidates(arms)
			}
		}
	}
	// The values of a closed group are the intersection of some of the sets.
	seen := map[string]bool{}
	var meets [][]numbering.Class
	add := func(values []numbering.Class) {
		if key := fmt.Sprint(values); len(values) > 0 && !seen[key] {
			seen[key], meets = true, append(meets, values)
		}
	}
	for _, set := range sets {
		for _, meet := range meets {
			add(intersect(meet, set))
		}
		add(set)
	}
	var groups []group
	for _, values := range meets {
		if g, _ := closure(arms, values); len(g.blocks) > 1 {
			groups = append(groups, g)
		}
	}
	return groups
}

// greedyCandidates starts from each of the commonest values, and narrows to the arms that also compute the next commonest.
func greedyCandidates(arms []arm) (groups []group) {
	const mostStarts, mostSteps = 8, 4
	for _, start := range commonest(arms, nil, mostStarts) {
		values, holders := []numbering.Class{start}, arms
		for range mostSteps {
			var g group
			g, holders = closure(holders, values)
			groups = append(groups, g)
			values = commonest(holders, g.values, 1)
			if len(values) == 0 {
				break
			}
		}
	}
	return groups
}

// commonest returns up to n of the values that two or more arms compute, those in except aside.
func commonest(arms []arm, except []numbering.Class, n int) (values []numbering.Class) {
	counts := map[numbering.Class]int{}
	for _, a := range arms {
		for _, c := range a.values {
			counts[c]++
			if counts[c] == 2 && !slices.Contains(except, c) {
				values = append(values, c)
			}
		}
	}
	slices.SortStableFunc(values, func(a, b numbering.Class) int { return counts[b] - counts[a] })
	return values[:min(n, len(values))]
}

// closure returns the group of the arms that compute some values, and those arms.
func closure(arms []arm, values []numbering.Class) (g group, holders []arm) {
	for _, a := range arms {
		if slices.ContainsFunc(values, func(c numbering.Class) bool { return !has(a.values, c) }) {
			continue
		}
		if holders == nil {
			g.values = slices.Clone(a.values)
		}
		g.values = slices.DeleteFunc(g.values, func(c numbering.Class) bool { return !has(a.values, c) })
		g.blocks, holders = append(g.blocks, a.block), append(holders, a)
	}
	return g, holders
}

func has(values []numbering.Class, c numbering.Class) bool {
	_, found := slices.BinarySearch(values, c)
	return found
}

func intersect(a, b []numbering.Class) []numbering.Class {
	return slices.DeleteFunc(slices.Clone(a), func(c numbering.Class) bool { return !has(b, c) })
}
