// Package widen makes the vector form of a scalar instruction, and moves lanes about. Both vectorizers use it.
package widen

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// IsElement reports whether vectors of a type are worth making.
func IsElement(t *ssa.Type) bool {
	switch t.Kind {
	case ssa.IntType:
		return t.Bits == 1 || t.Bits == 8 || t.Bits == 16 || t.Bits == 32 || t.Bits == 64
	case ssa.PointerType:
		return t.AddrSpace == 0 && (t.Bits == 32 || t.Bits == 64)
	}
	return t.IsFloat()
}

// IsPacked reports whether an array of a type has the bytes of a vector of it.
func IsPacked(t *ssa.Type) bool { return IsElement(t) && t.Stride*8 == t.Bits }

// Can reports whether an instruction that only computes has a form that does so for each lane.
func Can(v *ssa.Value) bool {
	switch {
	case v.Op == ssa.OpCall:
		// The other arithmetic intrinsics have a result of the type of their first operand.
		if id := v.Call.Intrinsic; !id.IsArithmetic() || id.IsThreeWay() || v.Call.Callee == nil || v.NumOperands() != int(v.Call.NumArgs)+1 {
			return false
		}
	case v.Op.IsBinary(), v.Op.IsCast(), v.Op.IsCompare(), v.Op == ssa.OpFNeg, v.Op == ssa.OpSelect, v.Op == ssa.OpFreeze, v.Op == ssa.OpGEP:
	default:
		return false
	}
	for i := range v.NumOperands() {
		if !StaysScalar(v, i) && !IsElement(v.Operand(i).Type) {
			return false
		}
	}
	return IsElement(v.Type)
}

// StaysScalar reports whether the vector form of an instruction takes its operand i as it is.
func StaysScalar(v *ssa.Value, i int) bool {
	switch v.Op {
	case ssa.OpCall:
		return i == 0 || i == 2 && v.Call.Intrinsic.IsUnary()
	case ssa.OpGEP:
		return i > 0 && v.Operand(i).Const != nil
	}
	return false
}

// Builder makes vector instructions.
type Builder struct {
	ssa.Builder
	f *ssa.Func
}

// Before returns a builder that inserts before an instruction.
func Before(f *ssa.Func, v *ssa.Value) Builder { return Builder{f.Before(v), f} }

// For returns the builder with another instruction to lend its name and its location.
func (b Builder) For(v *ssa.Value) Builder { return Builder{b.Builder.For(v), b.f} }

// Like makes an instruction that does what v does, with other flags and operands, and a result of some type.
func (b Builder) Like(v *ssa.Value, flags ssa.Flags, result *ssa.Type, operands ...*ssa.Value) *ssa.Value {
	if v.Op != ssa.OpCall {
		return b.For(v).Insert(ssa.Spec{Op: v.Op, Pred: v.Pred, Flags: flags, Type: result, Elem: v.Elem}, operands...)
	}
	call := b.For(v).Intrinsic(v.IntrinsicName(), []*ssa.Type{result}, result, ssa.AttrList{}, operands[1:]...)
	b.f.AddFlags(call, flags)
	return call
}

// Type returns that of some lanes.
func (b Builder) Type(elem *ssa.Type, lanes int) *ssa.Type {
	return b.f.Module.Types.Vector(int64(lanes), elem)
}

func (b Builder) index(i int) *ssa.Value { return b.f.Number(b.f.Module.Types.I32, uint64(i)) }

// Least returns the least signed integer of a type.
func (b Builder) Least(t *ssa.Type) *ssa.Value { return b.f.Number(t, 1<<(t.Bits-1)) }

// Lane takes one out of a vector.
func (b Builder) Lane(vector *ssa.Value, i int) *ssa.Value {
	return b.Insert(ssa.Spec{Op: ssa.OpExtractElement, Type: vector.Type.Elem}, vector, b.index(i))
}

// WithLane replaces one lane of a vector.
func (b Builder) WithLane(vector *ssa.Value, i int, x *ssa.Value) *ssa.Value {
	x = b.Cast(ssa.OpBitCast, x, vector.Type.Elem) // a typed pointer may point to anything
	return b.Insert(ssa.Spec{Op: ssa.OpInsertElement, Type: vector.Type}, vector, x, b.index(i))
}

// Splat returns a vector whose lanes are all x.
func (b Builder) Splat(x *ssa.Value, lanes int) *ssa.Value {
	return b.Gather(slices.Repeat([]*ssa.Value{x}, lanes))
}

// Gather returns the vector of some scalars.
func (b Builder) Gather(lanes []*ssa.Value) *ssa.Value {
	t := b.Type(lanes[0].Type, len(lanes))
	if lanes[0].Const == nil && IsSplat(lanes) {
		return b.Shuffle(b.WithLane(b.f.Poison(t), 0, lanes[0]), nil, len(lanes), func(int) int { return 0 })
	}
	constants, vector := make([]*ssa.Value, len(lanes)), b.f.Poison(t)
	isListed := func(x *ssa.Value) bool { return x.Const != nil && x.Type == t.Elem }
	for i, x := range lanes {
		constants[i] = b.f.Poison(t.Elem)
		if isListed(x) {
			constants[i] = x
		}
	}
	if slices.ContainsFunc(lanes, isListed) {
		vector = b.f.Aggregate(t, constants)
	}
	for i, x := range lanes {
		if !isListed(x) {
			vector = b.WithLane(vector, i, x)
		}
	}
	return vector
}

// IsSplat reports whether some scalars are all the same.
func IsSplat(lanes []*ssa.Value) bool {
	return !slices.ContainsFunc(lanes, func(x *ssa.Value) bool { return x != lanes[0] })
}

// Shuffle makes a vector of some lanes, each chosen among those of x followed by those of y, which may be nil.
func (b Builder) Shuffle(x, y *ssa.Value, lanes int, choose func(lane int) int) *ssa.Value {
	mask, isSame := make([]*ssa.Value, lanes), int64(lanes) == x.Type.Len
	for i := range mask {
		mask[i] = b.index(choose(i))
		isSame = isSame && choose(i) == i
	}
	if isSame {
		return x
	}
	if y == nil {
		y = b.f.Poison(x.Type)
	}
	spec := ssa.Spec{Op: ssa.OpShuffleVector, Type: b.Type(x.Type.Elem, lanes)}
	return b.Insert(spec, x, b.Cast(ssa.OpBitCast, y, x.Type), b.f.Aggregate(b.Type(mask[0].Type, lanes), mask))
}

// Reverse returns a vector with its last lane first.
func (b Builder) Reverse(x *ssa.Value) *ssa.Value {
	lanes := int(x.Type.Len)
	return b.Shuffle(x, nil, lanes, func(i int) int { return lanes - 1 - i })
}

// Interleave returns the first lanes of some vectors, then their second ones, and so on.
func (b Builder) Interleave(vectors []*ssa.Value) *ssa.Value {
	lanes, count := int(vectors[0].Type.Len), len(vectors)
	return b.Shuffle(b.concatenate(vectors), nil, lanes*count, func(i int) int { return i%count*lanes + i/count })
}

func (b Builder) concatenate(vectors []*ssa.Value) *ssa.Value {
	if len(vectors) == 1 {
		return vectors[0]
	}
	half := (len(vectors) + 1) / 2
	x, y := b.concatenate(vectors[:half]), b.concatenate(vectors[half:])
	short := int(y.Type.Len)
	y = b.Shuffle(y, nil, int(x.Type.Len), func(i int) int { return min(i, short) }) // padded with poison
	return b.Shuffle(x, y, int(x.Type.Len)+short, func(i int) int { return i })
}

// Reduce combines all lanes of a vector, whose number is a power of two, by combining halves.
func (b Builder) Reduce(vector *ssa.Value, combine func(x, y *ssa.Value) *ssa.Value) *ssa.Value {
	for half := int(vector.Type.Len) / 2; half > 1; half /= 2 {
		low := b.Shuffle(vector, nil, half, func(i int) int { return i })
		vector = combine(low, b.Shuffle(vector, nil, half, func(i int) int { return half + i }))
	}
	return combine(b.Lane(vector, 0), b.Lane(vector, 1))
}

// Access makes a plain load of a type like a scalar one, or a store of x like a scalar one. It keeps the tags on what may alias.
func (b Builder) Access(like *ssa.Value, tags *ssa.Attachments, t *ssa.Type, x, address *ssa.Value, align int64) *ssa.Value {
	spec := ssa.Spec{Op: like.Op, Type: t, Align: align, Attachments: tags}
	address = b.PointerTo(t, address)
	if like.Op == ssa.OpLoad {
		return b.For(like).Insert(spec, address)
	}
	spec.Type = like.Type
	return b.For(like).Insert(spec, b.Cast(ssa.OpBitCast, x, t), address)
}

// CommonTags returns the tags on what may alias that all of some accesses have.
func CommonTags(accesses ...*ssa.Value) *ssa.Attachments {
	return accesses[0].Attachments.Only(ssa.MDTBAA, ssa.MDScope, ssa.MDNoAlias).Without(func(tag ssa.Attachment) bool {
		return slices.ContainsFunc(accesses, func(v *ssa.Value) bool { return v.Attachments.Find(tag.Kind) != accesses[0].Attachments.Find(tag.Kind) })
	})
}

// Masked loads a vector of a type, or stores x, in the lanes that a mask has.
func (b Builder) Masked(t *ssa.Type, x, address, mask *ssa.Value) *ssa.Value {
	address = b.PointerTo(t, address)
	name, result, before, after := "masked.load", t, []*ssa.Value{address}, []*ssa.Value{mask, b.f.Poison(t)}
	if x != nil {
		name, result, before, after = "masked.store", b.f.Module.Types.Void, []*ssa.Value{b.Cast(ssa.OpBitCast, x, t), address}, after[:1]
	}
	overloads := []*ssa.Type{t, address.Type}
	// Every release reads the form with an alignment. But the module may have declared the name in LLVM 22's form, which has none.
	if call := b.Intrinsic(name, overloads, result, ssa.AttrList{}, slices.Concat(before, []*ssa.Value{b.index(1)}, after)...); call != nil {
		return call
	}
	return b.Intrinsic(name, overloads, result, ssa.AttrList{}, slices.Concat(before, after)...)
}
