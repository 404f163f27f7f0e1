// Package coerce builds the value of a load from the bytes that other accesses provide.
//
//	store i64 %x, ptr %p            store i64 %x, ptr %p
//	%q = getelementptr i8, ptr %p, i64 4
//	%v = load i32, ptr %q           %h = lshr i64 %x, 32
//	                                %v = trunc i64 %h to i32
//
// [Provides] says which bytes of a location an instruction determines, as a [Piece]. GVN finds
// the pieces, and a [Builder] turns them into a value.
//
// Poison must not spread. It lies in memory byte by byte, but a scalar is poison as a whole
// and a vector lane by lane. So lanes are taken with extractelement or shufflevector, and a
// scalar that was loaded may be cut only if it is known not to be poison: otherwise that
// load is first made a load of a vector. A scalar that was stored needs no such care,
// since if it is poison then so is each of its bytes.
package coerce

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
)

// Kind says where the bytes of a [Piece] come from.
type Kind uint8

// The kinds of piece.
const (
	// Stored bytes are those of Value, which a store wrote.
	Stored Kind = iota
	// Loaded bytes are those that the load Value read.
	Loaded
	// Filled bytes are each the i8 Value.
	Filled
	// Initial bytes are those of Const, a global's initializer.
	Initial
	// Undefined bytes have not been written since they were allocated.
	Undefined
	// Copied bytes are whatever lay at the source of the memcpy Source. They cannot be built: look for them there.
	Copied
)

// Piece is a run of bytes whose contents are known.
type Piece struct {
	Kind Kind
	// The piece is Size bytes, at offset At in the load and at offset From in its source.
	At, Size, From int64
	Value          *ssa.Value
	Const          *ssa.Const
	// Source is the instruction that provides it; nil for a constant global.
	Source *ssa.Value
	// ViaCopy says that the bytes lay elsewhere, and were copied to where the load reads them.
	ViaCopy bool
}

// isValue reports whether the bytes are those of Value as it lies in memory.
func (p *Piece) isValue() bool { return p.Kind == Stored || p.Kind == Loaded }

// IsWhole reports whether the piece is a value of type t as it stands, which needs no coercion.
func (p *Piece) IsWhole(t *ssa.Type) bool {
	return p.isValue() && p.Value.Type == t && p.At == 0 && p.From == 0 && p.Size == max(t.Size, alias.Onwards)
}

// Provides returns the bytes of loc whose contents are known just after an instruction.
func Provides(f *ssa.Func, aa *alias.Analysis, v *ssa.Value, loc *alias.Location) (Piece, bool) {
	p := Piece{Source: v}
	var source *alias.Location
	switch {
	case v.Volatile:
		return p, false
	case v.Op == ssa.OpStore:
		p.Kind, p.Value, source = Stored, v.Operand(0), aa.Of(v)
	case v.Op == ssa.OpLoad:
		p.Kind, p.Value, source = Loaded, v, aa.Of(v)
	case v.Is(ssa.IntrinsicMemSet):
		p.Kind, p.Value, source = Filled, v.Operand(2), aa.Of(v)
	case v.Is(ssa.IntrinsicMemCopy):
		p.Kind, source = Copied, aa.Of(v)
	case v.Is(ssa.IntrinsicLifetimeStart):
		slot := lifetime(aa, v)
		p.Kind, source = Undefined, &slot
	case v == loc.Object.Value:
		return Fresh(f, v, loc)
	default:
		return p, false
	}
	if !source.SameRoot(loc.Address) {
		return p, false
	}
	if source.Size < 0 || loc.Size < 0 { // of a scalable vector, only the very same access will do
		p.Size = loc.Size
		return p, p.isValue() && source.Offset == loc.Offset && loc.Size < 0
	}
	gap := source.Plus(-loc.Offset).Offset
	if gap >= loc.Size || gap <= -source.Size {
		return p, false
	}
	p.At, p.From = max(gap, 0), max(-gap, 0)
	p.Size = min(loc.Size-p.At, source.Size-p.From)
	return p, p.Size > 0
}

// lifetime returns the bytes that a lifetime.start wipes.
func lifetime(aa *alias.Analysis, start *ssa.Value) alias.Location {
	slot := aa.At(start.Operand(int(start.Call.NumArgs)), 0)
	if size, ok := start.Operand(1).Int(); ok && size < ssa.MaxSize { // more may be the -1 that stands for all of the slot
		slot.Size = int64(size)
	} else if slot.Index == nil && slot.Offset == 0 {
		slot.Size = max(slot.Object.Size(), 0)
	}
	return slot
}

// Fresh returns what loc holds just after the instruction that allocates its object, if that is known.
func Fresh(f *ssa.Func, allocation *ssa.Value, loc *alias.Location) (Piece, bool) {
	p := Piece{Kind: Undefined, Size: loc.Size, Source: allocation}
	switch c := allocation.Call; {
	case c == nil:
		return p, allocation.Op == ssa.OpAlloca && !allocation.IsSpecialSlot()
	case c.Attrs.Has(ssa.AttrAllocZeroed):
		p.Kind, p.Value = Filled, f.Zero(f.Module.Types.I8)
		return p, true
	default:
		return p, c.Attrs.Has(ssa.AttrAllocFresh)
	}
}

// Constant returns the bytes of loc, if they lie in a constant global whose initializer is known.
func Constant(f *ssa.Func, loc *alias.Location) (Piece, bool) {
	g := loc.Object.Global
	if v := loc.Object.Value; v != nil && (v.IsConst(ssa.ConstUndef) || v.IsConst(ssa.ConstPoison)) {
		return Piece{Kind: Undefined, Size: loc.Size}, true // the load is undefined behaviour
	}
	if g == nil || !g.Constant || loc.Size <= 0 {
		return Piece{}, false
	}
	p := Piece{Kind: Initial, Size: loc.Size, From: loc.Offset}
	switch {
	case loc.Index != nil && f.Module.IsZeroInitialized(g): // any place in it is as good as another
		return Piece{Kind: Filled, Size: loc.Size, Value: f.Zero(f.Module.Types.I8)}, true
	case loc.Index != nil, loc.Offset < 0, loc.Offset > g.Type.Size-loc.Size:
		return p, false
	}
	p.Const = f.Module.Initializer(g)
	return p, p.Const != nil
}

// FromInitializer returns what a load of type t reads at an offset in a variable when the program starts, or nil.
func FromInitializer(f *ssa.Func, g *ssa.Global, offset int64, t *ssa.Type) *ssa.Value {
	initial := f.Module.Initializer(g)
	if initial == nil || offset+t.Size > g.Type.Size {
		return nil
	}
	return Fold(f, []Piece{{Kind: Initial, Size: t.Size, From: offset, Const: initial}}, t)
}
