package cfg

import (
	"iter"
	"slices"

	"github.com/llopt/llopt/internal/graph"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// Loop is a natural loop: the blocks on the cycles through Header that Header dominates.
// A cycle with several entries is no Loop; [Tree.MayRepeat] covers those too.
type Loop struct {
	Header *ssa.Block
	// Parent is the next loop around this one, or nil.
	Parent *Loop
	// Depth is 1 for an outermost loop.
	Depth int
	// Height counts the levels of loops inside this one. It is 0 for an innermost loop.
	Height int
	// Blocks has the loop's blocks, those of inner loops included, once [Tree.Loops] was called. The header
	// is first, each inner loop lies in one piece, and only an edge that closes a cycle leads backwards.
	Blocks []*ssa.Block

	tree        *Tree
	start, size int32 // of Blocks in the tree's layout
}

// Loops returns the loops, each before those inside it. They are valid until the tree is built again.
func (t *Tree) Loops() []*Loop {
	if len(t.nest) > 0 && len(t.layout) == 0 {
		t.layOutLoops()
	}
	return t.nest
}

// layOutLoops gives each loop its blocks, as a part of those of its parent.
func (t *Tree) layOutLoops() {
	for _, b := range t.order {
		if loop := t.loops[b.ID]; loop != nil {
			loop.size++
		}
	}
	for _, loop := range slices.Backward(t.nest) {
		if loop.Parent != nil {
			loop.Parent.size += loop.size
		}
	}
	t.layout, t.places = slab.Zeroed(t.layout, len(t.order)), slab.Zeroed(t.places, len(t.nodes))
	taken := int32(0) // by the outermost loops
	for _, b := range t.order {
		loop := t.loops[b.ID]
		if loop == nil {
			continue
		}
		if loop.Header == b {
			if parent := loop.Parent; parent == nil {
				loop.start, taken = taken, taken+loop.size
			} else {
				loop.start = parent.start + int32(len(parent.Blocks))
				parent.Blocks = parent.Blocks[:len(parent.Blocks)+int(loop.size)]
			}
			loop.Blocks = t.layout[loop.start : loop.start : loop.start+loop.size]
		}
		loop.Blocks = append(loop.Blocks, b)
		t.places[b.ID] = loop.start + int32(len(loop.Blocks))
	}
}

// Index returns where b is in [Loop.Blocks], or -1. A block that is newer than the tree is in no loop.
func (l *Loop) Index(b *ssa.Block) int {
	if int(b.ID) >= len(l.tree.places) {
		return -1
	}
	if i := l.tree.places[b.ID] - 1 - l.start; i >= 0 && i < l.size {
		return int(i)
	}
	return -1
}

// Contains reports whether b is among [Loop.Blocks].
func (l *Loop) Contains(b *ssa.Block) bool { return l.Index(b) >= 0 }

// IsInvariant reports whether v is computed outside the loop.
func (l *Loop) IsInvariant(v *ssa.Value) bool { return !v.IsInstruction() || !l.Contains(v.Block) }

// Preheader returns the only block from which the loop is entered, if that leads nowhere else. Otherwise it returns nil.
func (l *Loop) Preheader() *ssa.Block {
	if b := l.onlyPred(false); b != nil && b.Term().Op == ssa.OpBr {
		return b
	}
	return nil
}

// Latch returns the block with the only edge back to the header, or nil if there are several such edges.
func (l *Loop) Latch() *ssa.Block { return l.onlyPred(true) }

// Sides returns, for a header that has two edges in, which operand of its phis comes from outside, and which from the latch.
func (l *Loop) Sides() (entry, back int) {
	if l.Contains(l.Header.Preds[0].Block) {
		return 1, 0
	}
	return 0, 1
}

// HasOwnLatch reports whether the loop has one latch, which lies in no inner loop. The hints on any other may be the inner loop's.
func (l *Loop) HasOwnLatch() bool {
	latch := l.Latch()
	return latch != nil && l.tree.Loop(latch) == l
}

func (l *Loop) onlyPred(inside bool) (only *ssa.Block) {
	for _, e := range l.Header.Preds {
		if l.Contains(e.Block) == inside {
			if only != nil {
				return nil
			}
			only = e.Block
		}
	}
	return only
}

// Exits yields the edges that leave the loop, each as a block and an index into its Succs.
func (l *Loop) Exits() iter.Seq2[*ssa.Block, int] {
	return func(yield func(*ssa.Block, int) bool) {
		for _, b := range l.Blocks {
			for i := range b.Succs {
				if !l.Contains(b.Succs[i].Block) && !yield(b, i) {
					return
				}
			}
		}
	}
}

// Instructions yields the instructions of [Loop.Blocks]. The one just yielded may be moved or removed meanwhile.
func (l *Loop) Instructions() iter.Seq[*ssa.Value] {
	return func(yield func(*ssa.Value) bool) {
		for _, b := range l.Blocks {
			for v := range b.Instructions() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Loop returns the innermost loop that b is in, or nil.
func (t *Tree) Loop(b *ssa.Block) *Loop { return t.loops[b.ID] }

// LoopDepth counts the loops that b is in.
func (t *Tree) LoopDepth(b *ssa.Block) int {
	if loop := t.loops[b.ID]; loop != nil {
		return loop.Depth
	}
	return 0
}

// InLoop reports whether b is in a loop, or in one inside it.
func (t *Tree) InLoop(b *ssa.Block, loop *Loop) bool {
	inner := t.loops[b.ID]
	for inner != nil && inner.Depth > loop.Depth {
		inner = inner.Parent
	}
	return inner == loop
}

// commonLoop returns the innermost loop that holds two others, or nil.
func commonLoop(a, b *Loop) *Loop {
	for a != b {
		switch {
		case a == nil || b == nil:
			return nil
		case a.Depth > b.Depth:
			a = a.Parent
		default:
			b = b.Parent
		}
	}
	return a
}

// sharedDepth counts the loops that hold both b and its immediate dominator.
func (t *Tree) sharedDepth(b *ssa.Block) int {
	if loop := t.loops[b.ID]; loop != nil && loop.Header == b {
		return loop.Depth - 1
	}
	return t.LoopDepth(b)
}

// findLoops finds the loops, and reports whether there are any.
func (t *Tree) findLoops() bool {
	t.loopSlab.Reset()
	t.nest, t.layout = t.nest[:0], t.layout[:0]
	headers := t.findHeaders()
	if len(headers) == 0 {
		return false
	}
	finder := &t.scratch.loops
	finder.Find(len(t.order), headers, t.appendPreds)
	for i, header := range headers {
		loop := t.loopSlab.New()
		loop.Header, loop.Depth, loop.tree = t.order[header.Node], 1, t
		if parent := finder.Loops[i].Parent; parent != graph.NoLoop {
			loop.Parent = t.nest[parent]
			loop.Depth += loop.Parent.Depth
		}
		t.nest = append(t.nest, loop)
	}
	for _, loop := range slices.Backward(t.nest) {
		if loop.Parent != nil {
			loop.Parent.Height = max(loop.Parent.Height, loop.Height+1)
		}
	}
	for i, b := range t.order {
		if loop := finder.Innermost(i); loop != graph.NoLoop {
			t.loops[b.ID] = t.nest[loop]
		}
	}
	return true
}

// findHeaders returns the blocks that dominate a predecessor, by their [Tree.Index].
func (t *Tree) findHeaders() []graph.Header {
	headers := t.scratch.headers[:0]
	for i, b := range t.order {
		if i > 0 && len(b.Preds) < 2 {
			continue // its one edge is the way in
		}
		for _, e := range b.Preds {
			if t.Dominates(b, e.Block) {
				n := &t.nodes[b.ID]
				headers = append(headers, graph.Header{Node: int32(i), End: int32(n.pos+n.size) / 2})
				break
			}
		}
	}
	t.scratch.headers = headers
	return headers
}

// appendPreds appends the predecessors of a block that can be reached. All go by their [Tree.Index].
func (t *Tree) appendPreds(to []int32, index int32) []int32 {
	for _, e := range t.order[index].Preds {
		if t.Has(e.Block) {
			to = append(to, int32(t.Index(e.Block)))
		}
	}
	return to
}
