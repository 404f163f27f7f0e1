package coerce

import "github.com/llopt/llopt/llirext/ssa"

// Join inserts, before an instruction, a value of type t made of pieces that cover it, whatever that costs.
// It is for a pass that takes the memory away. The pieces are not Loaded, and the result is nil if they do not fit t.
func (b *Builder) Join(pieces []Piece, t *ssa.Type, before *ssa.Value) *ssa.Value {
	b.load, b.before, b.cost, b.failed, b.unlimited = before, before, 0, false, true
	x := b.fromPieces(pieces, t)
	if b.failed {
		return nil
	}
	return x.v
}

// Cut is [Builder.Join] for what a load of type t would read at an offset into a stored x.
func (b *Builder) Cut(x *ssa.Value, offset int64, t *ssa.Type, before *ssa.Value) *ssa.Value {
	if x.Type == t {
		return x
	}
	return b.Join([]Piece{{Kind: Stored, Size: t.Size, From: offset, Value: x}}, t, before)
}
