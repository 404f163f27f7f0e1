package graph

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
)

// LoopFinder finds the nest of loops of a flow graph, as Havlak does, and reuses its memory from graph to graph.
//
// The nodes are numbered in the preorder of a tree. A loop is a header, and the nodes that lead back to it without
// leaving its subtree. With the dominator tree those are the natural loops. With the tree of a depth-first
// search every cycle lies in a loop, and one with several entries has the first of them as its header.
type LoopFinder struct {
	// Loops has the loop of each header, so each comes before those inside it.
	Loops []Loop

	innermost []int32 // by node: one more than an index in Loops, or 0
	entries   []int32 // backs those of the loops
	stack     []int32
}

// Loop is a loop of a [LoopFinder].
type Loop struct {
	// Parent is the index of the next loop around this one, or NoLoop.
	Parent int

	// outer is some loop around this one, or itself while none is known.
	outer int
	// entries are the nodes outside the header's subtree that have an edge into the loop.
	entries []int32
}

// NoLoop stands for the index of a loop where there is none.
const NoLoop = -1

// Header is a node that has an edge from its own subtree, which is the nodes from Node up to, but without, End.
type Header struct{ Node, End int32 }

// Find finds the loop of each header. They come in preorder. appendPreds appends the nodes that have an edge to one.
func (f *LoopFinder) Find(nodes int, headers []Header, appendPreds func(to []int32, node int32) []int32) {
	f.Loops, f.innermost = slab.Zeroed(f.Loops, len(headers)), slab.Zeroed(f.innermost, nodes)
	f.entries = f.entries[:0]
	stack := f.stack[:0]
	for loop, header := range slices.Backward(headers) {
		f.Loops[loop] = Loop{Parent: NoLoop, outer: loop}
		firstEntry := len(f.entries)
		for stack = append(stack, header.Node); len(stack) > 0; {
			node := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if node < header.Node || node >= header.End {
				f.entries = append(f.entries, node)
			} else if known := f.Innermost(int(node)); known == NoLoop {
				f.innermost[node] = int32(loop + 1)
				stack = appendPreds(stack, node)
			} else if inner := f.outermost(known); inner != loop {
				f.Loops[inner].Parent, f.Loops[inner].outer = loop, loop
				stack = append(stack, f.Loops[inner].entries...)
			}
		}
		f.Loops[loop].entries = f.entries[firstEntry:]
	}
	f.stack = stack
}

// Innermost returns the index of the innermost loop that a node is in, or NoLoop.
func (f *LoopFinder) Innermost(node int) int { return int(f.innermost[node]) - 1 }

// outermost returns the last loop found around another, or that itself, and shortens the way there.
func (f *LoopFinder) outermost(loop int) int {
	top := loop
	for f.Loops[top].outer != top {
		top = f.Loops[top].outer
	}
	for loop != top {
		next := f.Loops[loop].outer
		f.Loops[loop].outer, loop = top, next
	}
	return top
}
