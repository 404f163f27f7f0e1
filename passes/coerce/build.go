package coerce

import (
	"math/big"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// Builder turns pieces into a value. It can also tell what that would cost, by the same steps with nothing inserted.
type Builder struct {
	// Leader returns what now stands for a value, and Replace replaces a load that had to change its type.
	Leader  func(v *ssa.Value) *ssa.Value
	Replace func(load, with *ssa.Value)

	ed    *edit.Editor
	f     *ssa.Func
	types *ssa.Types
	simp  simplify.Simplifier

	load   *ssa.Value // the one being built
	before *ssa.Value // nil for a dry run
	cost   int
	failed bool
	used   []*ssa.Value // the sources of the pieces so far
	// unlimited is set for [Builder.Join].
	unlimited bool
}

// operand is a value, or in a dry run perhaps only the type of one.
type operand struct {
	v *ssa.Value
	t *ssa.Type
}

func of(v *ssa.Value) operand { return operand{v, v.Type} }

// Reset points the builder at the function that an editor has.
func (b *Builder) Reset(ed *edit.Editor) {
	b.ed, b.f, b.types = ed, ed.Func, ed.Module.Types
	b.simp.Reset(ed.Func, nil)
}

// Cost returns how many instructions it takes to build a load from pieces that cover it, if it can be done.
func (b *Builder) Cost(pieces []Piece, load *ssa.Value) (int, bool) {
	b.build(pieces, load, nil)
	return b.cost, !b.failed && affordable(pieces, b.cost)
}

// Build inserts, before an instruction, what [Builder.Cost] counted, and returns the value.
func (b *Builder) Build(pieces []Piece, load, before *ssa.Value) *ssa.Value {
	return b.build(pieces, load, before).v
}

func (b *Builder) build(pieces []Piece, load, before *ssa.Value) operand {
	b.load, b.before, b.cost, b.failed, b.unlimited = load, before, 0, false, false
	// A plain access may race, which an atomic load must not inherit.
	if load.Ordering != ssa.NotAtomic {
		if p := &pieces[0]; len(pieces) > 1 || p.Kind != Undefined && p.Source != nil && p.Source.Ordering == ssa.NotAtomic {
			return b.fail()
		}
	}
	return b.fromPieces(pieces, load.Type)
}

func (b *Builder) fromPieces(pieces []Piece, t *ssa.Type) operand {
	if len(pieces) == 1 {
		return b.single(&pieces[0], t)
	}
	if c := Fold(b.f, pieces, t); c != nil {
		return of(c)
	}
	return b.assemble(pieces, t)
}

// single builds a value of type t from a piece that is all of it.
func (b *Builder) single(p *Piece, t *ssa.Type) operand {
	if p.IsWhole(t) {
		return b.source(p, t)
	}
	if c := Fold(b.f, []Piece{*p}, t); c != nil {
		return of(c)
	}
	if t.Size <= 0 {
		return b.fail()
	}
	return b.piece(p, t)
}

func (b *Builder) fail() operand {
	b.failed = true
	return operand{t: b.types.I8}
}

func (b *Builder) emit(spec ssa.Spec, operands ...operand) operand {
	if b.failed {
		return operand{t: spec.Type}
	}
	args := make([]*ssa.Value, len(operands))
	for i, x := range operands {
		args[i] = x.v
	}
	if !slices.Contains(args, nil) {
		e := simplify.Expr{Op: spec.Op, Type: spec.Type, Indices: spec.Indices, Args: args}
		if simpler := b.simp.Simplify(&e); simpler != nil {
			return of(simpler)
		}
	}
	b.cost++
	if b.before == nil {
		return operand{t: spec.Type}
	}
	spec.For = b.load
	return of(b.f.Insert(spec, b.before, args...))
}

func (b *Builder) cast(op ssa.Op, x operand, t *ssa.Type) operand {
	if x.t == t {
		return x
	}
	return b.emit(ssa.Spec{Op: op, Type: t}, x)
}

func (b *Builder) arithmetic(op ssa.Op, x operand, n *big.Int) operand {
	if x.t.Bits > ssa.MaxFoldedBits {
		return b.fail()
	}
	return b.emit(ssa.Spec{Op: op, Type: x.t}, x, of(b.f.BigInt(x.t, n)))
}

// bitsBelow returns how many bits of an integer of some size are less significant than size bytes at an offset in it.
func (b *Builder) bitsBelow(whole, offset, size int64) int64 {
	if b.f.Module.Layout.ByteOrderUnknown && size != whole {
		b.fail()
	}
	if b.f.Module.Layout.BigEndian {
		offset = whole - offset - size
	}
	return 8 * offset
}

// piece builds a value of type t from the start of a piece.
func (b *Builder) piece(p *Piece, t *ssa.Type) operand {
	if t.Kind == ssa.IntType && t.Bits%8 != 0 && p.Kind != Loaded { // it is the low bits of the bytes that hold it
		return b.cast(ssa.OpTrunc, b.piece(p, b.types.Int(8*t.Size)), t)
	}
	switch p.Kind {
	case Stored, Loaded:
		return b.cut(b.source(p, t), p.From, t)
	case Filled:
		if !HasPlainBits(t) || t.Size > maxScalarBytes {
			return b.fail()
		}
		ones := new(big.Int).SetBytes(slices.Repeat([]byte{1}, int(t.Size)))
		oneByte := b.cast(ssa.OpZExt, of(b.Leader(p.Value)), b.types.Int(8*t.Size))
		return b.reinterpret(b.arithmetic(ssa.OpMul, oneByte, ones), t)
	}
	// A constant of a type that llopt cannot spell, such as half, is cast from an integer.
	whole := *p
	whole.At = 0
	if t.Size <= maxConstant && HasPlainBits(t) {
		if c := Fold(b.f, []Piece{whole}, b.types.Int(8*t.Size)); c != nil {
			return b.reinterpret(of(c), t)
		}
	}
	// It may be an address, read as another type.
	c, from := p.Const, p.From
	for c != nil && c.Kind == ssa.ConstAggregate {
		part, index, start := memberAt(c.Typ, from)
		if part == nil {
			return b.fail()
		}
		c, from = c.Elems[index], from-start
	}
	if c == nil || c.Kind != ssa.ConstAddress {
		return b.fail()
	}
	return b.cut(of(b.f.Const(c)), from, t)
}

// HasPlainBits reports whether t is a scalar or vector whose bytes are all its own.
func HasPlainBits(t *ssa.Type) bool {
	kind := t.Scalar().Kind
	return t.Size > 0 && t.Bits == 8*t.Size && t.Bits <= ssa.MaxFoldedBits &&
		(kind == ssa.IntType || kind == ssa.FloatType && t.Scalar().String() != "ppc_fp128" || kind == ssa.PointerType)
}

// grain returns the bytes of t that are poison together: a lane, or else all.
func grain(t *ssa.Type) int64 {
	if t.Kind == ssa.VectorType && t.Elem.Bits%8 == 0 {
		return t.Elem.Size
	}
	return t.Size
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// source returns the value that a stored or loaded piece is part of, fit for cutting a t from.
func (b *Builder) source(p *Piece, t *ssa.Type) operand {
	x := b.Leader(p.Value)
	if p.Kind == Stored {
		return of(x)
	}
	if x.Op == ssa.OpLoad && b.before != nil {
		b.f.DropValueClaims(x)
	}
	if p.IsWhole(t) {
		return of(x)
	}
	part, from := p.Value.Type, p.From
	for part != t && part.IsAggregate() {
		inner, _, start := part.MemberAt(from)
		if inner == nil {
			return b.fail()
		}
		part, from = inner, from-start
	}
	if part == t && from == 0 {
		return of(x)
	}
	// An integer that was loaded does not carry what a pointer in those bytes may access, and
	// a pointer that was loaded from the bytes of an integer may be poison.
	wanted, loaded := t.Scalar().Kind == ssa.PointerType, part.Scalar().Kind == ssa.PointerType
	losesProvenance := wanted && !loaded
	mayBePoison := loaded && !wanted && !p.Value.Has(ssa.MDNoUndef)
	isWholeBytes := !t.IsAggregate() && t.Scalar().Bits%8 == 0 && part.Size > 0
	if losesProvenance || mayBePoison || !isWholeBytes || p.Value == b.load {
		return b.fail()
	}
	if lane := gcd(gcd(from, grain(t)), grain(part)); lane != grain(part) && !p.Value.Has(ssa.MDNoUndef) {
		return b.asVector(p.Value, lane)
	}
	return of(x)
}

// asVector makes a load read a vector of lanes of some bytes instead, so that poison in one
// does not spoil the others. Its old users get a bitcast.
func (b *Builder) asVector(load *ssa.Value, lane int64) operand {
	const mostLanes = 64
	old := load.Type
	if b.Leader(load) != load || !load.IsSimple() || !HasPlainBits(old) || old.Scalar().Kind == ssa.PointerType || old.Size/lane > mostLanes {
		return b.fail()
	}
	if old.Kind != ssa.VectorType && b.f.Attrs.Has(ssa.AttrNoImplicitFloat) { // vector registers may not be in use
		return b.fail()
	}
	t := b.types.Vector(old.Size/lane, b.types.Int(8*lane))
	b.cost++
	if b.before == nil {
		return operand{t: t}
	}
	address := load.Operand(0)
	if want := b.types.Pointer(t, address.Type.AddrSpace); want != address.Type {
		address = b.f.Insert(ssa.Spec{Op: ssa.OpBitCast, Type: want, For: load}, load, address)
	}
	vector := b.f.InsertLoad(load, t, address, load)
	b.ed.Remarkf(load, "load retyped as a vector, so that a part of it can serve %s", b.load)
	b.Replace(load, b.f.Insert(ssa.Spec{Op: ssa.OpBitCast, Type: old, For: load}, load, vector))
	return of(vector)
}
