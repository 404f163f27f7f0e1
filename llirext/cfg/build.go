package cfg

import (
	"slices"

	"github.com/llopt/llopt/internal/graph"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// builder is the scratch memory of a build. Vertices are numbered in the preorder of a
// depth-first search; vertex 0 is a virtual root above the entry, or above the exits.
type builder struct {
	number    []int32 // by block ID
	vertices  []vertex
	postorder []*ssa.Block
	stack     []int32
	blocks    []*ssa.Block
	headers   []graph.Header
	loops     graph.LoopFinder
	// For IteratedFrontier: a stack of blocks for each depth, linked by below, and the result.
	levels, below, frontier []*ssa.Block
}

type vertex struct {
	block *ssa.Block
	// ancestor is the parent in the search, until path compression shortens it.
	ancestor, semi, label, idom int32
	nextEdge                    int32
	// jump is a dominator at a skew-binary distance, which keeps the search for idom logarithmic.
	jump, depth int32
}

// Build computes the tree of f, of the same kind as before. The zero Tree is a dominator tree.
func (t *Tree) Build(f *ssa.Func) {
	s := &t.scratch
	t.f, t.floor, t.rungs, t.patched = f, t.floor[:0], t.rungs[:0], false
	t.nodes, t.loops = slab.Zeroed(t.nodes, f.NumBlocks()), slab.Zeroed(t.loops, f.NumBlocks())
	s.number = slab.Zeroed(s.number, f.NumBlocks())
	s.vertices, s.postorder = append(slab.Grown(s.vertices[:0], f.NumBlocks()+1), vertex{}), slab.Grown(s.postorder[:0], f.NumBlocks())
	if t.post {
		t.searchFromExits()
	} else {
		t.search(f.Entry())
	}
	t.findParents()
	t.link(s.postorder)
	if !t.post && t.findLoops() {
		// Children that stay in their parent's loop go first, so that a loop's blocks lie close together.
		t.link(t.bySharedDepth(s.postorder))
	}
}

// bySharedDepth returns some blocks in the order of [Tree.sharedDepth], by a counting sort, which is stable.
func (t *Tree) bySharedDepth(blocks []*ssa.Block) []*ssa.Block {
	s := &t.scratch
	starts, sorted := slab.Zeroed(s.stack, len(t.nest)+2), slab.Zeroed(s.blocks, len(blocks))
	for _, b := range blocks {
		starts[t.sharedDepth(b)+1]++
	}
	for depth := 1; depth < len(starts); depth++ {
		starts[depth] += starts[depth-1]
	}
	for _, b := range blocks {
		depth := t.sharedDepth(b)
		sorted[starts[depth]] = b
		starts[depth]++
	}
	s.stack, s.blocks = starts, sorted
	return sorted
}

func (t *Tree) edgesOut(b *ssa.Block) []ssa.Edge {
	if t.post {
		return b.Preds
	}
	return b.Succs
}

func (t *Tree) edgesIn(b *ssa.Block) []ssa.Edge {
	if t.post {
		return b.Succs
	}
	return b.Preds
}

// search numbers the blocks that can be reached from root, as a child of the virtual root.
func (t *Tree) search(root *ssa.Block) {
	s := &t.scratch
	visit := func(b *ssa.Block, parent int32) int32 {
		n := int32(len(s.vertices))
		s.number[b.ID] = n
		s.vertices = append(s.vertices, vertex{block: b, ancestor: parent, semi: parent, label: n, idom: parent, nextEdge: int32(len(t.edgesOut(b)))})
		return n
	}
	for n := visit(root, 0); n != 0; {
		v := &s.vertices[n]
		if v.nextEdge == 0 {
			s.postorder, n = append(s.postorder, v.block), v.ancestor
			continue
		}
		v.nextEdge-- // last edge first, which puts the first successor first in reverse postorder
		if next := t.edgesOut(v.block)[v.nextEdge].Block; s.number[next.ID] == 0 {
			n = visit(next, n)
		}
	}
}

func (t *Tree) searchFromExits() {
	s := &t.scratch
	for b := range t.f.Blocks() {
		if len(b.Succs) == 0 {
			t.search(b)
		}
	}
	// What is left never exits. Following edges from it ends in a cycle, and a block of that serves as an exit.
	seen := map[*ssa.Block]bool{}
	for start := range t.f.Blocks() {
		if s.number[start.ID] != 0 {
			continue
		}
		b := start
		for {
			seen[b] = true
			next := slices.IndexFunc(b.Succs, func(e ssa.Edge) bool { return !seen[e.Block] && s.number[e.Block.ID] == 0 })
			if next < 0 {
				break
			}
			b = b.Succs[next].Block
		}
		t.search(b)
	}
}

// findParents finds the semidominators, and from those the immediate dominators.
func (t *Tree) findParents() {
	s := &t.scratch
	vs := s.vertices
	for n := int32(len(vs) - 1); n > 0; n-- {
		edges := t.edgesIn(vs[n].block)
		if len(edges) < 2 {
			continue // its semidominator is its parent in the search
		}
		for _, e := range edges {
			switch from := s.number[e.Block.ID]; {
			case from == 0:
			case from < n:
				vs[n].semi = min(vs[n].semi, from)
			case from > n:
				vs[n].semi = min(vs[n].semi, vs[s.lowestAbove(from, n)].semi)
			}
		}
	}
	for n := 1; n < len(vs); n++ {
		v := &vs[n]
		for v.idom > v.semi {
			if above := &vs[v.idom]; above.jump > v.semi {
				v.idom = above.jump
			} else {
				v.idom = above.idom
			}
		}
		parent := &vs[v.idom]
		v.jump, v.depth = v.idom, parent.depth+1
		if far := &vs[parent.jump]; parent.depth-far.depth == far.depth-vs[far.jump].depth {
			v.jump = far.jump
		}
		t.nodes[v.block.ID].parent = vs[v.idom].block
	}
}

// lowestAbove returns the vertex with the lowest semidominator on the search path from
// v up to, but without, the vertices numbered limit or less. It compresses that path.
func (s *builder) lowestAbove(v, limit int32) int32 {
	vs, path := s.vertices, s.stack[:0]
	for u := v; vs[u].ancestor > limit; u = vs[u].ancestor {
		path = append(path, u)
	}
	for _, u := range slices.Backward(path) {
		above := &vs[vs[u].ancestor]
		if vs[above.label].semi < vs[vs[u].label].semi {
			vs[u].label = above.label
		}
		vs[u].ancestor = above.ancestor
	}
	s.stack = path
	return vs[v].label
}

// link lists each block's children in the reverse of the order given, and numbers the tree.
func (t *Tree) link(blocks []*ssa.Block) {
	t.order, t.roots = slab.Grown(t.order[:0], len(blocks)), t.roots[:0]
	for _, b := range blocks {
		t.nodes[b.ID].child = nil
	}
	for _, b := range blocks {
		if n := &t.nodes[b.ID]; n.parent == nil {
			t.roots = append(t.roots, b)
		} else {
			parent := &t.nodes[n.parent.ID]
			n.sibling, parent.child = parent.child, b
		}
	}
	for _, b := range t.roots {
		for depth := int32(0); b != nil; {
			n := &t.nodes[b.ID]
			n.pos, n.depth = uint32(2*len(t.order)+1), depth
			t.order = append(t.order, b)
			if n.child != nil {
				b, depth = n.child, depth+1
				continue
			}
			for ; b != nil; b, depth = n.parent, depth-1 {
				n = &t.nodes[b.ID]
				n.size = uint32(2*len(t.order)) - n.pos
				if n.sibling != nil {
					b = n.sibling
					break
				}
			}
		}
	}
}
