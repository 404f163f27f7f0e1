package loopvectorize

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// mask returns the lanes in which a block runs, or nil for all.
func (e *emitter) mask(b *ssa.Block) *ssa.Value {
	if !e.isMasked(b) {
		return nil
	}
	if e.masks[b] == nil {
		mask := e.edgeMask(b.Preds[0])
		for _, in := range b.Preds[1:] {
			mask = e.in(e.header).Binary(ssa.OpOr, 0, mask, e.edgeMask(in))
		}
		e.masks[b] = mask
	}
	return e.masks[b]
}

// edgeMask returns the lanes that take an edge, as its target lists it.
func (e *emitter) edgeMask(in ssa.Edge) *ssa.Value {
	b, term, reached := e.in(e.header), in.Block.Term(), e.mask(in.Block)
	all, none := e.whole(e.ed.Bool(true)), e.whole(e.ed.Bool(false))
	if len(in.Block.Succs) == 1 || e.isTest(in.Block) {
		return cmp.Or(reached, all)
	}
	tested := e.whole(term.Operand(0))
	isCase := func(i int) *ssa.Value { return b.Compare(ssa.PredEQ, tested, e.whole(term.Operand(i))) }
	taken := tested
	switch {
	case term.Op == ssa.OpCondBr && in.Index == 1:
		taken = b.Binary(ssa.OpXor, 0, tested, all)
	case term.Op == ssa.OpCondBr:
	case in.Index > 0:
		taken = isCase(int(in.Index))
	default:
		taken = all
		for i := 1; i < term.NumOperands(); i++ {
			taken = b.Binary(ssa.OpXor, 0, taken, isCase(i))
		}
	}
	if reached == nil {
		return taken
	}
	return b.Select(reached, taken, none) // the condition may be poison where the branch is not reached
}

// blend returns the vector of a phi, by choosing each input in the lanes of its edge.
func (e *emitter) blend(phi *node) *ssa.Value {
	b := e.in(e.header).For(phi.Value)
	// The last edge needs no mask. It is best the one whose mask is a negation.
	otherwise := slices.IndexFunc(phi.Block.Preds, func(in ssa.Edge) bool { return in.Index == 1 })
	otherwise = max(otherwise, 0)
	result := e.vector(phi.Operand(otherwise), phi.bits)
	for i, in := range phi.Block.Preds {
		if i != otherwise {
			input := b.Cast(ssa.OpBitCast, e.vector(phi.Operand(i), phi.bits), result.Type)
			result = b.Select(e.edgeMask(in), input, result)
		}
	}
	return result
}
