package coerce

import (
	"math/big"

	"github.com/llopt/llopt/llirext/ssa"
)

// cut returns what a load of type t would read at an offset into a stored x.
func (b *Builder) cut(x operand, offset int64, t *ssa.Type) operand {
	var path []uint64
	part := x.t
	for part.IsAggregate() && (part != t || offset != 0) {
		inner, index, start := part.MemberAt(offset)
		if inner == nil {
			return b.fail()
		}
		part, offset, path = inner, offset-start, append(path, uint64(index))
	}
	if path != nil {
		x = b.emit(ssa.Spec{Op: ssa.OpExtractValue, Type: part, Indices: path}, x)
	}
	switch {
	case b.failed || x.t == t && offset == 0:
		return x
	case !HasPlainBits(x.t) || !HasPlainBits(t) || offset+t.Size > x.t.Size:
		return b.fail()
	case x.t.Kind == ssa.VectorType:
		return b.cutVector(x, offset, t)
	}
	return b.cutScalar(x, offset, t)
}

func (b *Builder) cutScalar(x operand, offset int64, t *ssa.Type) operand {
	if x.t.Size == t.Size {
		return b.reinterpret(x, t)
	}
	if t.Scalar().Kind == ssa.PointerType && x.t.Scalar().Kind == ssa.PointerType {
		return b.fail()
	}
	whole := b.reinterpret(x, b.types.Int(x.t.Bits))
	if shift := b.bitsBelow(x.t.Size, offset, t.Size); shift != 0 {
		whole = b.arithmetic(ssa.OpLShr, whole, big.NewInt(shift))
	}
	return b.reinterpret(b.cast(ssa.OpTrunc, whole, b.types.Int(t.Bits)), t)
}

// cutVector first takes just the lanes that the load reads, since any other may be poison.
func (b *Builder) cutVector(x operand, offset int64, t *ssa.Type) operand {
	if x.t.Elem.Bits%8 != 0 { // its lanes share bytes
		if x.t.Size != t.Size || t.Kind == ssa.VectorType {
			return b.fail()
		}
		return b.reinterpret(x, t)
	}
	lane := x.t.Elem.Size
	first, last := offset/lane, (offset+t.Size-1)/lane
	if first == last {
		x = b.emit(ssa.Spec{Op: ssa.OpExtractElement, Type: x.t.Elem}, x, of(b.f.Number(b.types.I32, uint64(first))))
		return b.cutScalar(x, offset-first*lane, t)
	}
	// Each lane of a vector may be spoiled only by the lanes that it overlaps.
	if t.Kind == ssa.VectorType && (offset%lane != 0 || t.Size%lane != 0) {
		lane = gcd(gcd(offset, t.Size), lane)
		x = b.reinterpret(x, b.types.Vector(x.t.Size/lane, b.types.Int(8*lane)))
		first, last = offset/lane, (offset+t.Size-1)/lane
	}
	if count := last - first + 1; count != x.t.Len && !b.failed {
		mask := make([]*ssa.Value, count)
		for i := range mask {
			mask[i] = b.f.Number(b.types.I32, uint64(first)+uint64(i))
		}
		spec := ssa.Spec{Op: ssa.OpShuffleVector, Type: b.types.Vector(count, x.t.Elem)}
		x = b.emit(spec, x, of(b.f.Poison(x.t)), of(b.f.Aggregate(b.types.Vector(count, b.types.I32), mask)))
	}
	return b.cutScalar(x, offset-first*lane, t)
}

// reinterpret gives the bits of x another type of the same size.
func (b *Builder) reinterpret(x operand, t *ssa.Type) operand {
	if b.failed || x.t == t {
		return operand{x.v, t}
	}
	from, to, layout := x.t.Scalar(), t.Scalar(), b.f.Module.Layout
	asInts := func(pointers *ssa.Type) *ssa.Type {
		if pointers.Kind == ssa.VectorType {
			return b.types.Vector(pointers.Len, b.types.Int(pointers.Elem.Bits))
		}
		return b.types.Int(pointers.Bits)
	}
	switch fromPointer, toPointer := from.Kind == ssa.PointerType, to.Kind == ssa.PointerType; {
	case fromPointer && toPointer: // by way of an integer it would lose what it may access
		if from.AddrSpace != to.AddrSpace {
			return b.fail()
		}
	case layout.NonIntegral(from) || layout.NonIntegral(to):
		return b.fail()
	case fromPointer:
		x = b.cast(ssa.OpPtrToInt, x, asInts(x.t))
	case toPointer:
		return b.cast(ssa.OpIntToPtr, b.cast(ssa.OpBitCast, x, asInts(t)), t)
	}
	return b.cast(ssa.OpBitCast, x, t)
}
