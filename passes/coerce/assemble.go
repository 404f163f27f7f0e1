package coerce

import (
	"math/big"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
)

// maxAssembly bounds the instructions that put several pieces together. A load that follows
// narrower stores stalls until they retire, so this many cost less. One that straddles two
// stores may have maxStraddle, which leaves room for the casts from and to floats.
const maxAssembly, maxStraddle = 5, 8

// maxScalarBytes bounds a value that is made by integer arithmetic to what two 64-bit registers hold.
const maxScalarBytes = 16

// affordable reports whether pieces are worth putting together at a cost.
func affordable(pieces []Piece, cost int) bool {
	return len(pieces) == 1 || cost <= maxAssembly || cost <= maxStraddle && straddles(pieces)
}

// straddles reports whether the pieces are of two stored values, of which one reaches beyond the load.
func straddles(pieces []Piece) bool {
	if len(pieces) != 2 || pieces[0].Kind != Stored || pieces[1].Kind != Stored {
		return false
	}
	return pieces[0].Size < pieces[0].Value.Type.Size || pieces[1].Size < pieces[1].Value.Type.Size
}

// assemble puts a value together from several pieces.
func (b *Builder) assemble(pieces []Piece, t *ssa.Type) operand {
	// Two pieces of one load might both need to retype it.
	if slices.ContainsFunc(pieces, func(p Piece) bool { return p.Kind == Loaded && p.Size != p.Value.Type.Size }) {
		return b.fail()
	}
	b.used = b.used[:0]
	switch {
	case canShuffle(pieces, t):
		return b.shuffle(pieces, t)
	case t.Kind == ssa.VectorType || t.IsAggregate():
		return b.assembleMembers(pieces, t)
	case HasPlainBits(t) && t.Kind != ssa.PointerType && t.Size <= maxScalarBytes:
		return b.assembleScalar(pieces, t)
	}
	return b.fail()
}

// use notes that a piece goes into the result. Each use of a value that may be undef can differ,
// where the bytes of one store did not, so such a value serves only once.
func (b *Builder) use(p *Piece) {
	if !b.unlimited && p.Value != nil && p.Value.Const == nil && slices.Contains(b.used, p.Source) && !poison.Never(b.f, b.Leader(p.Value)) {
		b.fail()
	}
	b.used = append(b.used, p.Source)
}

// canShuffle reports whether a vector is made of whole lanes of two stored vectors of one type.
func canShuffle(pieces []Piece, t *ssa.Type) bool {
	if len(pieces) != 2 || t.Kind != ssa.VectorType || !HasPlainBits(t) || t.Elem.Bits%8 != 0 {
		return false
	}
	return !slices.ContainsFunc(pieces, func(p Piece) bool {
		return p.Kind != Stored || p.Value.Type != pieces[0].Value.Type || p.Value.Type.Kind != ssa.VectorType ||
			p.Value.Type.Elem != t.Elem || p.From%t.Elem.Size != 0 || p.Size%t.Elem.Size != 0
	})
}

func (b *Builder) shuffle(pieces []Piece, t *ssa.Type) operand {
	lane, mask := t.Elem.Size, make([]*ssa.Value, t.Len)
	for i := range pieces {
		p := &pieces[i]
		b.use(p)
		for j := range p.Size / lane {
			mask[p.At/lane+j] = b.f.Number(b.types.I32, uint64(int64(i)*p.Value.Type.Len+p.From/lane+j))
		}
	}
	return b.emit(ssa.Spec{Op: ssa.OpShuffleVector, Type: t}, of(b.Leader(pieces[0].Value)), of(b.Leader(pieces[1].Value)),
		of(b.f.Aggregate(b.types.Vector(t.Len, b.types.I32), mask)))
}

// assembleMembers builds each lane or field from the one piece that holds it, so that each is poison alone.
func (b *Builder) assembleMembers(pieces []Piece, t *ssa.Type) operand {
	if !b.unlimited && t.Member(maxAssembly) != nil || t.Kind == ssa.VectorType && t.Elem.Bits%8 != 0 {
		return b.fail()
	}
	whole := of(b.f.Poison(t))
	for i := uint64(0); t.Member(i) != nil; i++ {
		member, start := t.Member(i), memberStart(t, int64(i))
		holder := slices.IndexFunc(pieces, func(p Piece) bool { return p.At <= start && start+member.Size <= p.At+p.Size })
		if holder < 0 || member.Size <= 0 || pieces[holder].Kind == Loaded && pieces[holder].Size != member.Size {
			return b.fail()
		}
		p := pieces[holder]
		b.use(&p)
		p.At, p.Size, p.From = 0, member.Size, p.From+start-p.At
		if x := b.single(&p, member); t.Kind == ssa.VectorType {
			whole = b.emit(ssa.Spec{Op: ssa.OpInsertElement, Type: t}, whole, x, of(b.f.Number(b.types.I32, i)))
		} else {
			whole = b.emit(ssa.Spec{Op: ssa.OpInsertValue, Type: t, Indices: []uint64{i}}, whole, x)
		}
	}
	return whole
}

// assembleScalar shifts the pieces into place. The result is poison if any of them is, as the load would be.
func (b *Builder) assembleScalar(pieces []Piece, t *ssa.Type) operand {
	whole := b.types.Int(t.Bits)
	var constants []Piece
	var sum operand
	join := func(x operand) {
		if sum.t == nil {
			sum = x
		} else {
			sum = b.emit(ssa.Spec{Op: ssa.OpOr, Type: whole}, sum, x)
		}
	}
	under, mask := b.patched(pieces, whole)
	if under != nil {
		b.use(under)
		join(b.arithmetic(ssa.OpAnd, b.cut(of(b.Leader(under.Value)), under.From-under.At, whole), mask))
	}
	for i := range pieces {
		switch p := &pieces[i]; {
		case under != nil && p.continues(under):
		case p.Value == nil || p.Value.Const != nil:
			constants = append(constants, *p)
		default:
			b.use(p)
			join(b.placed(p, whole))
		}
	}
	if len(constants) > 0 {
		c := Fold(b.f, append(constants, Piece{Kind: Filled, Value: b.f.Zero(b.types.I8)}), whole) // so that the rest is 0, not undef
		if c == nil {
			return b.fail()
		}
		if !c.IsZero() || sum.t == nil {
			join(of(c))
		}
	}
	return b.reinterpret(sum, t)
}

// placed returns an integer that has a piece in its place, and zeros elsewhere.
func (b *Builder) placed(p *Piece, whole *ssa.Type) operand {
	shift := b.bitsBelow(whole.Size, p.At, p.Size)
	part, ok := b.shiftedDown(p, whole, shift)
	if !ok {
		part = b.cast(ssa.OpZExt, b.piece(p, b.types.Int(8*p.Size)), whole)
	}
	if shift != 0 {
		part = b.arithmetic(ssa.OpShl, part, big.NewInt(shift))
	}
	return part
}

// shiftedDown brings a piece of a stored scalar to the low end of an integer without masking it, if
// the scalar has no bits above the piece, or a shift up by so many bits will drop them.
func (b *Builder) shiftedDown(p *Piece, whole *ssa.Type, shift int64) (operand, bool) {
	if p.Kind != Stored {
		return operand{}, false
	}
	t := p.Value.Type
	if !HasPlainBits(t) || t.Kind == ssa.VectorType {
		return operand{}, false
	}
	below := b.bitsBelow(t.Size, p.From, p.Size)
	if below+8*p.Size != t.Bits && shift+8*p.Size != whole.Bits {
		return operand{}, false
	}
	x := b.reinterpret(of(b.Leader(p.Value)), b.types.Int(t.Bits))
	if below != 0 {
		x = b.arithmetic(ssa.OpLShr, x, big.NewInt(below))
	}
	if t.Bits > whole.Bits {
		return b.cast(ssa.OpTrunc, x, whole), true
	}
	return b.cast(ssa.OpZExt, x, whole), true
}

// patched finds a stored integer or float that spans the whole load and that other pieces
// only patch. It returns one of its pieces and the mask of the bits that are left of it.
func (b *Builder) patched(pieces []Piece, whole *ssa.Type) (under *Piece, mask *big.Int) {
	i := slices.IndexFunc(pieces, func(p Piece) bool {
		return p.Kind == Stored && p.Value.Const == nil && (p.Value.Type.Kind == ssa.IntType || p.Value.Type.Kind == ssa.FloatType) &&
			p.From >= p.At && p.From-p.At+whole.Size <= p.Value.Type.Size
	})
	if i < 0 {
		return nil, nil
	}
	mask = new(big.Int)
	for _, p := range pieces {
		if p.continues(&pieces[i]) {
			ones := new(big.Int).SetBytes(slices.Repeat([]byte{0xFF}, int(p.Size)))
			mask.Or(mask, ones.Lsh(ones, uint(b.bitsBelow(whole.Size, p.At, p.Size))))
		}
	}
	return &pieces[i], mask
}

// continues reports whether two pieces are parts of one source, in the places that they have there.
// A memmove can bring bytes of the same store to another place.
func (p *Piece) continues(q *Piece) bool { return p.Source == q.Source && p.From-p.At == q.From-q.At }
