package facts

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/internal/graph"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/x86check/internal/flow"
)

// Iterations is how often a loop of the source is taken to run, unless it is known to run less.
// A greater count is not believed: inlining often reveals it on one side only.
const Iterations = 32.0

// function is a function's IR, with its blocks numbered for package flow.
type function struct {
	*ssa.Func
	blocks []*ssa.Block
	index  []int // in blocks, by a block's ID
	nest   *flow.Nest
	exits  map[*flow.Loop]exits
}

func newFunction(ir *ssa.Func) function {
	f := function{Func: ir, blocks: slices.Collect(ir.Blocks()), index: make([]int, ir.NumBlocks())}
	for i, block := range f.blocks {
		f.index[block.ID] = i
	}
	succs := make(graph.Graph, len(f.blocks))
	for i, block := range f.blocks {
		for _, edge := range block.Succs {
			succs[i] = append(succs[i], f.index[edge.Block.ID])
		}
	}
	f.nest = flow.NewNest(succs)
	return f
}

func (f function) hasLoops() bool { return len(f.nest.Loops) > 1 }

// loopsByBlock finds and counts a function's loops.
func loopsByBlock(ir *ssa.Func) map[string]*flow.Loop {
	f := newFunction(ir)
	f.exits = map[*flow.Loop]exits{}
	for _, loop := range f.nest.Loops[1:] {
		f.exits[loop] = f.readExits(loop)
	}
	for _, loop := range f.nest.Loops[1:] {
		loop.Count = f.count(loop)
	}

	loops := map[string]*flow.Loop{}
	for i, loop := range f.nest.Of {
		if loop != nil && loop.Depth > 0 {
			loops[f.name(f.blocks[i])] = loop
		}
	}
	return loops
}

func (f function) name(block *ssa.Block) string {
	return token.Unquote(strings.TrimPrefix(f.Spell(block.Label()), "%"))
}

func (f function) loopOf(block *ssa.Block) *flow.Loop { return f.nest.Of[f.index[block.ID]] }

func (f function) contains(loop *flow.Loop, block *ssa.Block) bool {
	return loop.Contains(f.loopOf(block))
}

// count returns how often a loop's body is taken to run. It gives the pieces into which an
// optimizer cuts a loop the iterations of the one that they came from.
func (f function) count(loop *flow.Loop) float64 {
	if f.isSplitOff(loop) {
		return 1
	}
	exits := f.exits[loop]
	if exits.remainderOf > 0 || !exits.fromZero && f.isVectorized(loop) {
		return 1 // It does what an unrolled or vectorized loop leaves over.
	}
	return min(max(Iterations/f.unrolling(loop), 1), exits.limit)
}

// unrolling returns how many iterations of the source one of a loop stands for. Where the
// remainder is done first, the loop has no counter of its own to tell.
func (f function) unrolling(loop *flow.Loop) float64 {
	before := f.loopBefore(loop)
	if before == nil || f.exits[before].remainderOf == 0 {
		return f.exits[loop].stride
	}
	factor := f.exits[before].remainderOf
	if main := f.loopBefore(before); main != nil && f.exits[main].stride >= factor {
		return f.exits[loop].stride
	}
	return factor
}

// loopBefore returns a loop with the same parent that leads to this one within a few edges, or nil.
func (f function) loopBefore(loop *flow.Loop) *flow.Loop {
	// The guards between a loop and its remainder are a few two-way branches. The width bounds the search at a large switch.
	const edges, widest = 4, 8
	frontier := []*ssa.Block{f.blocks[loop.Header]}
	for range edges {
		var next []*ssa.Block
		for _, block := range frontier[:min(len(frontier), widest)] {
			for _, edge := range block.Preds[:min(len(block.Preds), widest)] {
				from := f.loopOf(edge.Block)
				switch {
				case from == loop.Parent:
					next = append(next, edge.Block)
				case from != nil && from != loop && from.Parent == loop.Parent:
					return from
				}
			}
		}
		frontier = next
	}
	return nil
}

// isSplitOff reports whether a loop and its parent are one loop with two back edges, of which
// LLVM has made a nest. The two then share an !llvm.loop, or the new header has a telling name.
func (f function) isSplitOff(loop *flow.Loop) bool {
	if loop.Depth < 2 {
		return false
	}
	outer := f.blocks[loop.Parent.Header]
	if strings.Contains(f.name(outer), ".outer") && len(outer.Succs) == 1 && outer.Succs[0].Block == f.blocks[loop.Header] {
		return true
	}
	ids := f.ids(loop.Parent)
	return slices.ContainsFunc(f.ids(loop), func(id *ssa.Node) bool { return slices.Contains(ids, id) })
}

func (f function) isVectorized(loop *flow.Loop) bool {
	for _, id := range f.ids(loop) {
		for i := range id.Len() {
			if id.Node(i).Text(0) == "llvm.loop.isvectorized" {
				return true
			}
		}
	}
	return false
}

// ids returns the !llvm.loop of each back edge that has one, and is not also an inner loop's.
func (f function) ids(loop *flow.Loop) []*ssa.Node {
	var ids []*ssa.Node
	for _, edge := range f.blocks[loop.Header].Preds {
		id := f.Attachment(edge.Block.Term(), ssa.MDLoop)
		if id != nil && f.loopOf(edge.Block) == loop {
			ids = append(ids, id)
		}
	}
	return ids
}
