package numbering

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// LearnBranches stands for [Numbering.Reset] and [Numbering.Run] where only the facts of branches and assumptions are
// wanted. Every value leads itself, and memory is not looked at. Ask with [Numbering.EnterEdge], then
// [Numbering.Value] and [Numbering.Relations].
func (n *Numbering) LearnBranches(f *ssa.Func, dom *cfg.Tree) {
	n.f, n.dom, n.memory, n.values = f, dom, nil, n.values[:0]
	n.facts.reset(dom, f.NumBlocks()*2)
	for _, b := range dom.Order() {
		n.at = b.First()
		if in, ok := n.onlyWayIn(b); ok {
			n.learnEdge(in.Block, int(in.Index), place{block: b})
		}
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			if v.Is(ssa.IntrinsicAssume) {
				n.at = v
				n.learn(v.Operand(1), true, place{b, v}, 0)
			}
		}
	}
}

// onlyWayIn returns the edge that every path to a block takes.
func (n *Numbering) onlyWayIn(b *ssa.Block) (only ssa.Edge, ok bool) {
	for _, in := range b.Preds {
		if n.dom.Dominates(b, in.Block) {
			continue
		}
		if ok {
			return only, false
		}
		only, ok = in, true
	}
	return only, ok
}
