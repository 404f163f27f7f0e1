package simplifycfg

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
)

// longestTwin bounds the instructions of the blocks that are compared.
const longestTwin = 16

// mergeTwins sends the edges into a block to another that does the same and goes on to the same place.
// Later blocks go first, since merging them can make twins of their predecessors.
func (p *Pass) mergeTwins() {
	p.twins = slab.Emptied(p.twins)
	for _, b := range slices.Backward(p.order) {
		if b.IsRemoved() || len(b.Preds) == 0 {
			continue
		}
		key, ok := p.twinKey(b)
		if ok && canRedirectPreds(b) {
			p.mergeWithTwin(b, key)
		}
	}
}

// mergeWithTwin tries the few blocks that were seen with a key, and otherwise enters b among them.
func (p *Pass) mergeWithTwin(b *ssa.Block, key twinKey) {
	const mostTried = 4
	for key.rank = 0; key.rank < mostTried; key.rank++ {
		twin := p.twins[key]
		if twin == nil {
			p.twins[key] = b
			return
		}
		if p.areTwins(twin, b) {
			p.mergeInto(twin, b)
			return
		}
	}
}

// twinKey is the same for blocks that are twins.
type twinKey struct {
	next     *ssa.Block
	operands uint64
	// rank tells apart blocks that are described alike and yet differ.
	rank int
}

// twinKey fails for a block that cannot be merged.
func (p *Pass) twinKey(b *ssa.Block) (key twinKey, ok bool) {
	term := b.Term()
	if term.Op != ssa.OpBr && term.Op != ssa.OpUnreachable || b.AddressTaken || p.blocks[b.ID].header || b.First() == term && term.Op == ssa.OpBr {
		return key, false
	}
	add := func(x *ssa.Value) {
		id := uint64(0)
		if x.Block != b {
			id = uint64(x.ID) + 1
		}
		key.operands = (key.operands ^ id) * 0x9E3779B97F4A7C15
		key.operands ^= key.operands >> 29
	}
	count := 0
	for v := b.First(); v != term; v = v.Next() {
		count++
		if count > longestTwin || !v.CanMove() && !v.IsLifetimeMarker() && v.Op != ssa.OpLandingPad || !isUsedOnlyIn(v) {
			return key, false
		}
		key.operands += uint64(v.Op)
		for i := range v.NumOperands() {
			add(v.Operand(i))
		}
	}
	if term.Op == ssa.OpBr {
		key.next = b.Succs[0].Block
		for phi := range key.next.Phis() {
			add(phi.Operand(int(b.Succs[0].Index)))
		}
	}
	return key, true
}

func isUsedOnlyIn(v *ssa.Value) bool {
	for u := range v.Uses() {
		if u.Block() != v.Block {
			return false
		}
	}
	return true
}

// sameOperation reports whether one instruction could stand for another, given the same operands.
func (p *Pass) sameOperation(v, w *ssa.Value) bool {
	return v.Op == w.Op && v.Type == w.Type && v.Elem == w.Elem && v.Pred == w.Pred && v.NumOperands() == w.NumOperands() &&
		slices.Equal(v.Indices, w.Indices) && v.Cleanup == w.Cleanup && p.ed.CanMergeMoved(v, w)
}

func (p *Pass) areTwins(a, b *ssa.Block) bool {
	// corresponds reports whether two values are the same, or have the same place in their blocks.
	corresponds := func(x, y *ssa.Value) bool {
		if x.Block != a || y.Block != b {
			return x == y && x.Block != a && x.Block != b
		}
		for x != nil && y != nil {
			x, y = x.Prev(), y.Prev()
		}
		return x == y
	}
	for v, w := a.First(), b.First(); v != nil; v, w = v.Next(), w.Next() {
		if !p.sameOperation(v, w) {
			return false
		}
		for i := range v.NumOperands() {
			if !corresponds(v.Operand(i), w.Operand(i)) {
				return false
			}
		}
	}
	for i, out := range a.Succs {
		for phi := range out.Block.Phis() {
			if !corresponds(phi.Operand(int(out.Index)), phi.Operand(int(b.Succs[i].Index))) {
				return false
			}
		}
	}
	return true
}

// canRedirectPreds reports whether the edges into a block may lead elsewhere.
func canRedirectPreds(b *ssa.Block) bool {
	return !slices.ContainsFunc(b.Preds, func(in ssa.Edge) bool { return !cleancfg.CanRedirect(in.Block) })
}

func (p *Pass) mergeInto(twin, b *ssa.Block) {
	p.ed.Remarkf(b.Label(), "block removed: %s does the same", twin.Label())
	for v, w := twin.First(), b.First(); v != nil; v, w = v.Next(), w.Next() {
		p.ed.Merge(v, w, true)
		for note := range v.Notes() { // a variable's value on one way in says nothing about the other
			if note.Kind != "" {
				p.ed.DropNote(note)
			}
		}
	}
	p.unsettle(b.Preds)
	for len(b.Preds) > 0 {
		in := b.Preds[len(b.Preds)-1]
		p.ed.Redirect(in.Block, int(in.Index), twin, nil)
	}
	p.remove(b)
}
