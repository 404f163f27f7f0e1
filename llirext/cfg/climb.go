package cfg

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// rung lets a climb take many steps at once. The jumps are skew-binary, so any dominator is O(log n) away.
type rung struct {
	jump *ssa.Block
	// reach bounds the positions, from the block's own on, that a path from its dominator to it may
	// pass. jumpReach is the same for a path from jump.
	reach, jumpReach uint32
}

// Climb returns a dominator of b, as high as it can tell, such that every block on a path from its
// top to the top of b has a position strictly between low and high. Those lie on either side of b's.
// In a tree that was patched that is b itself.
func (t *Tree) Climb(b *ssa.Block, low, high int) *ssa.Block {
	if t.patched {
		return b
	}
	if len(t.rungs) == 0 {
		t.findRungs()
	}
	for {
		r, parent := &t.rungs[b.ID], t.Parent(b)
		switch {
		case parent == nil || t.Position(parent) <= low || int(r.reach) >= high:
			return b
		case t.Position(r.jump) > low && int(r.jumpReach) < high:
			b = r.jump
		default:
			b = parent
		}
	}
}

func (t *Tree) findRungs() {
	t.rungs = slab.Zeroed(t.rungs, len(t.nodes))
	t.findReaches()
	for _, b := range t.order {
		r, parent := &t.rungs[b.ID], t.Parent(b)
		if parent == nil {
			r.jump = b
			continue
		}
		r.jump, r.jumpReach = parent, r.reach
		first := &t.rungs[parent.ID]
		second := &t.rungs[first.jump.ID]
		if t.Depth(parent)-t.Depth(first.jump) == t.Depth(first.jump)-t.Depth(second.jump) {
			r.jump, r.jumpReach = second.jump, max(r.reach, first.jumpReach, second.jumpReach)
		}
	}
}

// findReaches gives a loop's header the last position of the loop. A cycle with several entries runs
// among the children of one block, and each of those gets as far as edges that lead back may come from.
func (t *Tree) findReaches() {
	raise := func(b *ssa.Block, reach uint32) { t.rungs[b.ID].reach = max(t.rungs[b.ID].reach, reach) }
	irreducible := map[*ssa.Block]bool{} // the blocks among whose children such a cycle runs
	for _, b := range slices.Backward(t.order) {
		if loop := t.Loop(b); loop != nil {
			raise(loop.Header, t.nodes[b.ID].pos)
			if loop.Header == b && loop.Parent != nil {
				raise(loop.Parent.Header, t.rungs[b.ID].reach)
			}
		}
		for _, e := range b.Preds {
			if t.LeadsBack(e.Block, b) && !t.Dominates(b, e.Block) {
				irreducible[t.Parent(b)] = true
			}
		}
	}
	if len(irreducible) == 0 {
		return
	}
	// A run ends at a position that no edge leads back over.
	start, end := 0, uint32(0)
	for i, b := range t.order {
		for _, e := range b.Preds {
			end = max(end, t.nodes[e.Block.ID].pos)
		}
		if end > t.nodes[b.ID].pos {
			continue
		}
		for _, member := range t.order[start : i+1] {
			if parent := t.Parent(member); irreducible[parent] {
				raise(member, min(end, t.nodes[parent.ID].pos+t.nodes[parent.ID].size-1))
			}
		}
		start = i + 1
	}
}
