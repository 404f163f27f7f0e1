package cfg

import (
	"slices"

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

	outer *Loop // while building, some loop around this one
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

func (l *Loop) outermost() *Loop {
	top := l
	for top.outer != nil {
		top = top.outer
	}
	for l != top {
		l.outer, l = top, l.outer
	}
	return top
}

// findLoops finds the loops, inner ones first, and reports whether there are any.
func (t *Tree) findLoops() (found bool) {
	t.loopSlab.Reset()
	stack := t.scratch.blocks[:0]
	for _, header := range slices.Backward(t.order) {
		pushPreds := func(b *ssa.Block) {
			for i := range b.Preds {
				if from := b.Preds[i].Block; t.Dominates(header, from) {
					stack = append(stack, from)
				}
			}
		}
		if pushPreds(header); len(stack) == 0 {
			continue
		}
		loop := t.loopSlab.New()
		loop.Header, t.loops[header.ID], found = header, loop, true
		for len(stack) > 0 {
			b := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if t.loops[b.ID] == nil {
				t.loops[b.ID] = loop
				pushPreds(b)
			} else if inner := t.loops[b.ID].outermost(); inner != loop {
				inner.Parent, inner.outer = loop, loop
				pushPreds(inner.Header)
			}
		}
	}
	t.scratch.blocks = stack
	for _, b := range t.order {
		if loop := t.loops[b.ID]; loop != nil && loop.Header == b {
			if loop.Depth = 1; loop.Parent != nil {
				loop.Depth += loop.Parent.Depth
			}
		}
	}
	return found
}
