package cfg

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// IteratedFrontier returns the blocks where paths from some of the given blocks first meet
// each other or a path from the entry: those that need a phi if each given block defines a
// variable. The result is valid until the next call.
//
// The frontier of a block is where the edges that leave its subtree lead. With the deepest
// blocks taken first, each block is walked once: an edge that leaves an outer subtree from
// inside an inner one has left that too.
func (t *Tree) IteratedFrontier(blocks []*ssa.Block) []*ssa.Block {
	const queued, walked, found = 1, 2, 4
	s := &t.scratch
	marks := slab.Zeroed(s.number, len(t.nodes))
	s.number, s.levels, s.below = marks, s.levels[:0], slab.Zeroed(s.below, len(t.nodes))
	enqueue := func(b *ssa.Block) {
		if depth := t.Depth(b); marks[b.ID]&queued == 0 && t.Has(b) {
			marks[b.ID] |= queued
			s.levels = slab.Extended(s.levels, depth+1)
			s.below[b.ID], s.levels[depth] = s.levels[depth], b
		}
	}
	for _, b := range blocks {
		enqueue(b)
	}
	frontier, stack := s.frontier[:0], s.blocks[:0]
	for depth := len(s.levels) - 1; depth >= 0; {
		root := s.levels[depth]
		if root == nil {
			depth--
			continue
		}
		s.levels[depth] = s.below[root.ID]
		for stack = append(stack, root); len(stack) > 0; {
			b := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if marks[b.ID]&walked != 0 {
				continue
			}
			marks[b.ID] |= walked
			for _, e := range t.edgesOut(b) {
				if to := e.Block; marks[to.ID]&found == 0 && (to == root || !t.Dominates(root, to)) {
					marks[to.ID] |= found
					frontier = append(frontier, to)
					enqueue(to)
					depth = max(depth, t.Depth(to))
				}
			}
			for c := range t.Children(b) {
				stack = append(stack, c)
			}
		}
	}
	s.frontier, s.blocks = frontier, stack
	return frontier
}
