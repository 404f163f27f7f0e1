// Package cfg analyses a function's control flow graph: dominators, post-dominators,
// dominance frontiers and loops.
//
// Block a dominates b if every path from the entry to b passes a. The tree is built by
// the semi-NCA algorithm, which needs no assumption that loops are reducible, and is
// numbered so that a query is one subtraction and one comparison. Blocks that cannot be
// reached are not in the tree: they dominate nothing and nothing dominates them.
package cfg

import (
	"iter"
	"math"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// Tree is a dominator or post-dominator tree. [Tree.Build] reuses its memory.
type Tree struct {
	f       *ssa.Func
	post    bool
	patched bool
	nodes   []treeNode // by block ID
	order   []*ssa.Block
	roots   []*ssa.Block
	loops   []*Loop  // by block ID
	floor   []floors // by block ID; empty until asked for
	rungs   []rung   // likewise
	nest    []*Loop
	// layout backs the loops' Blocks, and is empty until asked for. places has a block's index there, plus 1.
	layout []*ssa.Block
	places []int32

	scratch  builder
	loopSlab slab.Slab[Loop]
}

type treeNode struct {
	// A subtree holds the positions from pos to pos+size-1. Those of built blocks are odd,
	// which leaves room for a block put on an edge; 0 is for a block that is not in the tree.
	pos, size      uint32
	depth          int32
	entries        int32 // the edges in that close no loop; 0 until asked for
	parent         *ssa.Block
	child, sibling *ssa.Block
}

// Dominators returns the dominator tree of f.
func Dominators(f *ssa.Func) *Tree {
	t := new(Tree)
	t.Build(f)
	return t
}

// PostDominators returns the post-dominator tree of f, in which a dominates b if every path
// from b to an exit passes a. It is a forest: each block without successors is a root,
// and so is one block of each loop that never ends.
func PostDominators(f *ssa.Func) *Tree {
	t := &Tree{post: true}
	t.Build(f)
	return t
}

// Has reports whether b is in the tree. For dominators that means that it can be reached.
func (t *Tree) Has(b *ssa.Block) bool { return t.nodes[b.ID].pos != 0 }

// Dominates reports whether a dominates b. A block of the tree dominates itself.
func (t *Tree) Dominates(a, b *ssa.Block) bool {
	n := &t.nodes[a.ID]
	return t.nodes[b.ID].pos-n.pos < n.size || a == b && n.pos != 0
}

// Parent returns b's immediate dominator, or nil for a root.
func (t *Tree) Parent(b *ssa.Block) *ssa.Block { return t.nodes[b.ID].parent }

// Depth counts the blocks that strictly dominate b.
func (t *Tree) Depth(b *ssa.Block) int { return int(t.nodes[b.ID].depth) }

// Children yields the blocks whose immediate dominator is b.
func (t *Tree) Children(b *ssa.Block) iter.Seq[*ssa.Block] {
	return func(yield func(*ssa.Block) bool) {
		for c := t.nodes[b.ID].child; c != nil && yield(c); {
			c = t.nodes[c.ID].sibling
		}
	}
}

// Order returns the blocks of the tree, as it was built, in preorder. For dominators that
// is also an order in which only the edges that close a cycle lead backwards, and in which
// a block's children in its own loop come before those outside.
func (t *Tree) Order() []*ssa.Block { return t.order }

// Position grows along [Tree.Order].
func (t *Tree) Position(b *ssa.Block) int { return int(t.nodes[b.ID].pos) }

// LeadsBack reports whether an edge between two blocks goes against [Tree.Order]. Every cycle has such an edge.
func (t *Tree) LeadsBack(from, to *ssa.Block) bool {
	return t.nodes[from.ID].pos >= t.nodes[to.ID].pos
}

// Index returns the index in [Tree.Order] of a block that was there when the tree was built.
func (t *Tree) Index(b *ssa.Block) int { return int(t.nodes[b.ID].pos / 2) }

// Available reports whether v is sure to have been computed just before an instruction.
func (t *Tree) Available(v, at *ssa.Value) bool {
	if v.Block == at.Block {
		return v.Before(at)
	}
	return t.AvailableAbove(v, at.Block)
}

// AvailableAbove reports whether v is sure to have been computed before b starts.
func (t *Tree) AvailableAbove(v *ssa.Value, b *ssa.Block) bool {
	switch {
	case !v.IsInstruction():
		return true
	case v.Block == b || v.Block == nil:
		return false
	case v.Op == ssa.OpInvoke: // its result exists only on the normal edge
		normal := v.Block.Succs[0]
		return t.Dominates(normal.Block, b) && t.onlyWayIn(normal.Block, int(normal.Index))
	}
	return t.Dominates(v.Block, b)
}

// onlyWayIn reports whether every path to b enters it first by its edge i.
func (t *Tree) onlyWayIn(b *ssa.Block, i int) bool {
	n := &t.nodes[b.ID]
	if n.entries == 0 {
		for j := range b.Preds {
			if t.enters(b.Preds[j].Block, b) {
				n.entries++
			}
		}
	}
	return n.entries == 0 || n.entries == 1 && t.enters(b.Preds[i].Block, b)
}

func (t *Tree) enters(from, to *ssa.Block) bool { return t.Has(from) && !t.Dominates(to, from) }

// floors are the lowest positions that can be reached from the two ends of a block.
type floors struct{ top, end int32 }

// Floor returns the lowest position of any block that can be reached from the end of b.
// A block at a lower position cannot run after b.
func (t *Tree) Floor(b *ssa.Block) int {
	if len(t.floor) == 0 {
		t.findFloors()
	}
	return int(t.floor[b.ID].end)
}

// MayRepeat reports whether b may lie on a cycle.
func (t *Tree) MayRepeat(b *ssa.Block) bool { return t.Floor(b) <= t.Position(b) }

func (t *Tree) findFloors() {
	t.floor = slab.Zeroed(t.floor, len(t.nodes))
	stack := t.scratch.blocks[:0]
	for _, start := range t.order {
		if t.floor[start.ID].top != 0 {
			continue
		}
		pos := max(int32(t.nodes[start.ID].pos)-1, 1) // a block on the edge into it may lie just before
		t.floor[start.ID].top = pos
		for stack = append(stack, start); len(stack) > 0; {
			b := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for i := range b.Preds {
				if from := b.Preds[i].Block; t.floor[from.ID].top == 0 {
					t.floor[from.ID].top = pos
					stack = append(stack, from)
				}
			}
		}
	}
	t.scratch.blocks = stack
	for b := range t.f.Blocks() {
		lowest := int32(math.MaxInt32)
		for i := range b.Succs {
			lowest = min(lowest, t.floor[b.Succs[i].Block.ID].top)
		}
		t.floor[b.ID].end = lowest
	}
}

// CanAddEdgeBlock reports whether [Tree.AddEdgeBlock] can follow the split of an edge of a
// dominator tree's function. It cannot next to a block that it added before: build the tree again then.
func (t *Tree) CanAddEdgeBlock(from, to *ssa.Block) bool {
	return !t.post && t.nodes[from.ID].size%2 == 1 && t.nodes[to.ID].size%2 == 1
}

// IsPatched reports whether blocks were added since the tree was built, which [Tree.Order] then lacks.
func (t *Tree) IsPatched() bool { return t.patched }

// AddEdgeBlock enters a block that was just put on the edges from one block to another.
func (t *Tree) AddEdgeBlock(mid *ssa.Block) {
	from, edge := mid.Preds[0].Block, mid.Succs[0]
	to := edge.Block
	t.patched = true
	size := int(mid.ID) + 1
	t.nodes, t.loops = slab.Extended(t.nodes, size), slab.Extended(t.loops, size)
	parent, n := &t.nodes[from.ID], &t.nodes[mid.ID]
	*n = treeNode{pos: parent.pos, depth: parent.depth + 1, parent: from, sibling: parent.child}
	parent.child = mid
	if len(mid.Preds) > 1 { // several edges became one
		t.nodes[to.ID].entries = 0
	}
	if t.nodes[to.ID].parent == from && t.onlyWayIn(to, int(edge.Index)) {
		t.adopt(mid, to)
	}
	t.loops[mid.ID] = commonLoop(t.loops[from.ID], t.loops[to.ID])
	if len(t.floor) > 0 {
		t.floor = slab.Extended(t.floor, size)
		end := t.floor[to.ID].top
		t.floor[mid.ID] = floors{min(end, int32(n.pos)), end}
		t.floor[from.ID].end = min(t.floor[from.ID].end, t.floor[mid.ID].top)
	}
}

// adopt makes mid the parent of its sibling child. The depths below are left as they are:
// they still never fall along a path from the root, which is all that their users need.
func (t *Tree) adopt(mid, child *ssa.Block) {
	n, c := &t.nodes[mid.ID], &t.nodes[child.ID]
	link := &n.sibling
	for *link != child {
		link = &t.nodes[(*link).ID].sibling
	}
	*link = c.sibling
	n.pos, n.size, n.child = c.pos-1, c.size+1, child
	c.parent, c.sibling = mid, nil
}
