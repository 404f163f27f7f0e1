package numbering

import (
	"fmt"
	"iter"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

type blockState struct {
	dead bool
	// only is the one successor that the terminator can go to, if that is known.
	only *ssa.Block

	// The rest is for a header, a block that an edge leads back to.
	isHeader    bool
	irreducible bool // some back edge comes from a block that it does not dominate
	entered     bool // it is live through a back edge alone
	open        bool // its last back edge is yet to come
	mark        mark
	// closes starts the list of the headers whose last back edge leaves this block, outermost
	// last. nextClosed links it.
	closes, nextClosed *ssa.Block
}

// mark is how much had been found when a header was reached.
type mark struct{ known, facts, assumed, substitutions int32 }

func (n *Numbering) block(b *ssa.Block) *blockState {
	if int(b.ID) >= len(n.blocks) {
		n.blocks = slab.Extended(n.blocks, n.f.NumBlocks())
	}
	return &n.blocks[b.ID]
}

// IsLive reports whether a block can run.
func (n *Numbering) IsLive(b *ssa.Block) bool { return n.dom.Has(b) && !n.block(b).dead }

// Runs reports whether control can pass from a block to its successor.
func (n *Numbering) Runs(from, to *ssa.Block) bool {
	s := n.block(from)
	return !s.dead && (s.only == nil || s.only == to) && n.dom.Has(from)
}

// OnlySuccessor returns the one block that b's terminator can go to, or nil if that is not known.
func (n *Numbering) OnlySuccessor(b *ssa.Block) *ssa.Block { return n.block(b).only }

// entersFromAbove reports whether the edge b.Preds[i] can run, and is no back edge.
func (n *Numbering) entersFromAbove(b *ssa.Block, i int) bool {
	from := b.Preds[i].Block
	return !n.dom.LeadsBack(from, b) && n.Runs(from, b)
}

// backEdges yields the indices of the edges that lead back to a header and can run.
func (n *Numbering) backEdges(header *ssa.Block) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range header.Preds {
			if from := header.Preds[i].Block; n.dom.LeadsBack(from, header) && n.Runs(from, header) && !yield(i) {
				return
			}
		}
	}
}

// findHeaders notes the blocks that edges lead back to.
func (n *Numbering) findHeaders() {
	for _, b := range n.dom.Order() {
		s, last := &n.blocks[b.ID], b
		for i := range b.Preds {
			if from := b.Preds[i].Block; n.dom.LeadsBack(from, b) {
				s.isHeader, s.irreducible = true, s.irreducible || !n.dom.Dominates(b, from)
				if n.dom.LeadsBack(from, last) {
					last = from
				}
			}
		}
		if s.isHeader {
			s.nextClosed, n.blocks[last.ID].closes = n.blocks[last.ID].closes, b
		}
	}
}

// repeatBudget is how many times over, on average, the instructions may be numbered. spareWork is what even a tiny function gets.
const repeatBudget, spareWork = 12, 1000

// Run numbers the function.
func (n *Numbering) Run() {
	n.findHeaders()
	n.optimistic, n.work = true, 0
	order, budget := n.dom.Order(), repeatBudget*n.f.NumValues()+spareWork
	for i := 0; i < len(order); i++ {
		n.number(order[i])
		again := n.closeLoops(order[i])
		if again == nil {
			continue
		}
		if n.work > budget {
			n.optimistic, again = false, order[0]
		}
		n.rewind(again, order[n.dom.Index(again):i+1])
		i = n.dom.Index(again) - 1
	}
	n.optimistic = false
}

// rewind forgets all that was found in some blocks, the first of which is a header or the entry.
func (n *Numbering) rewind(to *ssa.Block, blocks []*ssa.Block) {
	m := n.blocks[to.ID].mark
	n.known.Rewind(m.known)
	n.facts.Rewind(m.facts)
	n.assumed, n.Substitutions = n.assumed[:m.assumed], n.Substitutions[:m.substitutions]
	n.memory.Alias.Forget()
	// A header above whose last back edge is among these blocks is checked there again.
	for _, b := range blocks {
		for header := n.blocks[b.ID].closes; header != nil; header = n.blocks[header.ID].nextClosed {
			n.blocks[header.ID].open = true
		}
	}
}

func (n *Numbering) number(b *ssa.Block) {
	s := &n.blocks[b.ID]
	s.mark = mark{n.known.Mark(), n.facts.Mark(), int32(len(n.assumed)), int32(len(n.Substitutions))}
	s.open, s.only = s.isHeader, nil
	ways, way := 0, 0
	for i := range b.Preds {
		if n.entersFromAbove(b, i) {
			ways, way = ways+1, i
		}
	}
	s.entered = s.entered || s.irreducible && !n.optimistic
	n.work++
	s.dead = ways == 0 && !s.entered && b != n.f.Entry()
	if s.dead {
		return
	}
	n.phis(b, ways)
	if ways == 1 && !s.irreducible {
		n.facts.LearnEdge(b, way)
	}
	v := b.FirstNonPhi()
	for ; v != b.Term(); v = v.Next() {
		n.instruction(v)
		n.work++
	}
	n.gather(v)
	if v.Op == ssa.OpCondBr || v.Op == ssa.OpSwitch {
		s.only = b.Taken(n.args[0]).Block
	}
}

// Decide returns the one block that a terminator can go to, or nil. Unlike
// [Numbering.OnlySuccessor], it sees conditions that became constants after the numbering.
func (n *Numbering) Decide(term *ssa.Value) *ssa.Block {
	if only := n.block(term.Block).only; only != nil || term.Op != ssa.OpCondBr && term.Op != ssa.OpSwitch {
		return only
	}
	n.facts.At = term
	return term.Block.Taken(n.Value(term.Operand(0))).Block
}

// closeLoops checks the headers whose last back edge leaves b, and returns the outermost
// that must be numbered again, or nil.
func (n *Numbering) closeLoops(b *ssa.Block) (again *ssa.Block) {
	for header := n.blocks[b.ID].closes; header != nil; header = n.blocks[header.ID].nextClosed {
		n.blocks[header.ID].open = false
		if n.optimistic && !n.check(header) {
			again = header
		}
	}
	return again
}

// check reports whether all that was assumed at a header holds. If not, it gives up what failed.
func (n *Numbering) check(header *ssa.Block) bool {
	s, repeats := &n.blocks[header.ID], false
	for range n.backEdges(header) {
		repeats = true
	}
	if !repeats {
		return true
	}
	if s.dead {
		s.entered = true
		return false
	}
	holds := n.checkPhis(header)
	for _, a := range n.assumed[s.mark.assumed:] {
		n.work++
		if a.phi.Block == header && !n.confirm(a) {
			state := n.state(a.inst)
			state.pinned, holds = max(state.pinned, int32(n.dom.Position(header))), false
		}
	}
	return holds
}

// CheckFixedPoint confirms, for tests, that the result of [Numbering.Run] rests on nothing unproven:
// each live edge leads to a live block, each phi equals its leader on every live edge, and no write
// that was assumed away can run.
func (n *Numbering) CheckFixedPoint() error {
	for _, b := range n.dom.Order() {
		for i := range b.Preds {
			if !n.Runs(b.Preds[i].Block, b) {
				continue
			}
			if !n.IsLive(b) {
				return fmt.Errorf("block %s is dead, but an edge into it is live", n.f.Spell(b.Label()))
			}
			for phi := range b.Phis() {
				if !n.phiHolds(phi, i) {
					return fmt.Errorf("%s is not %s on every edge", n.f.Spell(phi), n.f.Spell(n.Leader(phi)))
				}
			}
		}
	}
	for _, a := range n.assumed {
		if !n.confirm(a) {
			return fmt.Errorf("a loop may change what %q sees", text.Instruction(n.f, a.inst))
		}
	}
	return nil
}
