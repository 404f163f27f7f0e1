package ssa

import (
	"hash/maphash"
	"math/big"
	"strconv"
	"strings"
)

// ConstKind is the class of a [Const].
type ConstKind uint8

// The kinds of constant.
const (
	// ConstOpaque is a literal whose value llopt does not work out, such as a half or a very wide integer.
	ConstOpaque ConstKind = iota
	// ConstInt has its value in Bits, zero-extended, or in Big if it is wider than 64 bits.
	ConstInt
	// ConstFloat is a float or a double, with its IEEE encoding in Bits.
	ConstFloat
	// ConstZero is null or zeroinitializer.
	ConstZero
	ConstUndef
	ConstPoison
	// ConstAddress is Offset bytes past the start of Global. It has an Expr unless it is the bare name.
	ConstAddress
	// ConstAggregate is a struct, array or vector of Elems.
	ConstAggregate
	// ConstSplat is a vector with Elems[0] in every lane.
	ConstSplat
	// ConstString is an array of the bytes in Data.
	ConstString
	// ConstExpr is any other Expr.
	ConstExpr
	// ConstBlockAddress is the address of the block of Global that Data names, with its %.
	ConstBlockAddress
	// ConstAsm is inline assembly. Data has its keywords, such as sideeffect.
	ConstAsm
	// ConstMetadata is an argument of type metadata.
	ConstMetadata
)

// Const is a constant. It never changes, so functions share it.
type Const struct {
	Kind ConstKind
	// Undefined is set if any part may be undef or poison, and Traps if evaluating it may divide by zero.
	Undefined, Traps bool
	hash             uint32
	Typ              *Type
	Bits             uint64
	Big              *big.Int
	Global           *Global
	Offset           int64
	// Place is set for an Expr whose offset in a global depends on the candidate layout.
	Place    *Place
	Elems    []*Const
	Data     string
	Expr     *Expression
	Metadata *MetadataArg

	spelling string // empty for a number of at most 64 bits
}

// Expression is a constant that is computed from others.
type Expression struct {
	// Keyword is ptrauth, dso_local_equivalent or no_cfi. If it is empty, Op is the operation.
	Keyword string
	Op      Op
	Flags   Flags
	Pred    Pred
	// Elem is the element type of a getelementptr, and InRange says whether it has an inrange.
	Elem    *Type
	InRange bool
	Args    []*Const
	Indices []uint64
}

// String spells the constant with its type.
func (c *Const) String() string { return c.Typ.String() + " " + c.Ident() }

// Ident spells the constant without its type.
func (c *Const) Ident() string {
	if c.spelling != "" {
		return c.spelling
	}
	return string(c.AppendIdent(nil))
}

// AppendIdent appends what [Const.Ident] returns.
func (c *Const) AppendIdent(buf []byte) []byte {
	switch {
	case c.spelling != "":
		return append(buf, c.spelling...)
	case c.Kind == ConstFloat:
		return append(buf, formatFloat(c.Bits, c.Typ.Bits)...)
	case c.Typ.Bits == 1:
		return strconv.AppendBool(buf, c.Bits != 0)
	}
	return strconv.AppendInt(buf, c.Signed(), 10)
}

// CanBeCopied reports whether the constant may be written in any function. A blockaddress of a
// numbered block may not come after that block's function.
func (c *Const) CanBeCopied() bool { return !c.Traps && !strings.Contains(c.spelling, "blockaddress") }

// IsContextFree reports whether the constant is defined, and means the same in any function and on any thread.
func (c *Const) IsContextFree() bool {
	if c.Undefined || !c.CanBeCopied() || !c.Typ.CanBePhi() || !c.Typ.HasConstants() {
		return false
	}
	shared := true
	c.Globals(func(g *Global) { shared = shared && !g.ThreadLocal })
	return shared
}

// Globals calls visit with each global that the constant names, directly or in a table from [Module.AddTable].
func (c *Const) Globals(visit func(*Global)) {
	parts := c.Elems
	switch {
	case c.Expr != nil:
		parts = c.Expr.Args
	case c.Global != nil:
		visit(c.Global)
		if c.Global.Index < 0 && c.Global.Kind == GlobalVariable {
			parts = c.Global.init.Elems
		}
	case c.Metadata != nil:
		for _, w := range c.Metadata.Values {
			if w.Const != nil {
				w.Const.Globals(visit)
			}
		}
	}
	for _, part := range parts {
		part.Globals(visit)
	}
}

// Repeated returns the constant that a vector spells in every lane. For any other constant it returns that itself.
func (c *Const) Repeated() *Const {
	if len(c.Elems) == 0 || c.Typ.Kind != VectorType {
		return c
	}
	for _, lane := range c.Elems[1:] {
		if !lane.Equal(c.Elems[0]) {
			return c
		}
	}
	return c.Elems[0]
}

// SignExtend reads the low bits of x as a signed number.
func SignExtend(x uint64, bits int64) int64 {
	shift := 64 - min(bits, 64)
	return int64(x<<shift) >> shift
}

// Signed returns the value of an integer of at most 64 bits, sign-extended.
func (c *Const) Signed() int64 { return SignExtend(c.Bits, c.Typ.Bits) }

// UnsignedBig returns the bits of an integer or float of any width. The caller must not change them.
func (c *Const) UnsignedBig() *big.Int {
	if c.Big != nil {
		return c.Big
	}
	return new(big.Int).SetUint64(c.Bits)
}

// SignedBig returns the value of an integer of any width, sign-extended.
func (c *Const) SignedBig() *big.Int {
	x := c.UnsignedBig()
	if x.Bit(int(c.Typ.Bits-1)) == 0 {
		return x
	}
	return new(big.Int).Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(c.Typ.Bits)))
}

// Equal reports whether two constants are the same and are spelled alike.
func (c *Const) Equal(d *Const) bool {
	if c == d || c.Typ != d.Typ || c.Bits != d.Bits || c.spelling != d.spelling {
		return c == d
	}
	return c.Metadata == nil || !c.Metadata.isLocal() && c.Metadata.Node == d.Metadata.Node
}

var spellingSeed = maphash.MakeSeed()

func hashOf(t *Type, bits uint64) uint32 {
	return uint32((bits ^ bits>>32 ^ uint64(t.ID)<<20) * 0x9E3779B97F4A7C15 >> 32)
}

// NewConst returns a constant that is spelled in some way. The other constructors fill in more by themselves.
func NewConst(c Const, spelling string) *Const {
	c.spelling, c.hash = spelling, hashOf(c.Typ, maphash.String(spellingSeed, spelling))
	return &c
}

// NewNumber returns an integer of at most 64 bits, a float or a double that has the given bits.
func NewNumber(t *Type, bits uint64) *Const {
	bits &= t.Mask()
	c := &Const{Kind: ConstInt, Typ: t, Bits: bits, hash: hashOf(t, bits)}
	if t.Kind == FloatType {
		c.Kind = ConstFloat
	}
	return c
}

// MaxFoldedBits bounds the integers whose value is worked out. Wider ones stay text.
const MaxFoldedBits = 1 << 12

// NewInteger returns x, reduced to the width of t.
func NewInteger(t *Type, x *big.Int) *Const {
	mask := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))
	x = mask.And(x, mask.Sub(mask, big.NewInt(1)))
	if t.Bits <= 64 {
		return NewNumber(t, x.Uint64())
	}
	c := Const{Kind: ConstInt, Typ: t, Big: x}
	return NewConst(c, c.SignedBig().String())
}

// Undef returns undef of type t.
func (t *Type) Undef() *Const {
	return t.special(&t.undef, Const{Kind: ConstUndef, Undefined: true}, "undef")
}

// Poison returns poison of type t.
func (t *Type) Poison() *Const {
	return t.special(&t.poison, Const{Kind: ConstPoison, Undefined: true}, "poison")
}

// Zero returns the constant of type t whose bits are all zero.
func (t *Type) Zero() *Const {
	switch {
	case t.IsInt() || t.IsFloat():
		return NewNumber(t, 0)
	case t.Kind == IntType && t.Bits <= MaxFoldedBits:
		return NewInteger(t, new(big.Int))
	case t.Kind == PointerType:
		return t.special(&t.zero, Const{Kind: ConstZero}, "null")
	}
	return t.special(&t.zero, Const{Kind: ConstZero}, "zeroinitializer")
}

func (t *Type) special(cache *constCell, c Const, spelling string) *Const {
	if cache.Load() == nil {
		c.Typ = t
		cache.Store(NewConst(c, spelling))
	}
	return cache.Load()
}

// NewAddress returns the address of a global.
func (m *Module) NewAddress(g *Global) *Const {
	return NewConst(Const{Kind: ConstAddress, Typ: m.Types.Pointer(g.Type, g.AddrSpace), Global: g}, g.Ident())
}

func spellAll(list []*Const) string {
	parts := make([]string, len(list))
	for i, c := range list {
		parts[i] = c.String()
	}
	return strings.Join(parts, ", ")
}

func (c *Const) inherit(parts []*Const) {
	for _, part := range parts {
		c.Undefined, c.Traps = c.Undefined || part.Undefined, c.Traps || part.Traps
	}
}

// NewAggregate returns a struct, array or vector. An empty spelling is made from the elements.
func NewAggregate(t *Type, elems []*Const, spelling string) *Const {
	c := Const{Kind: ConstAggregate, Typ: t, Elems: elems}
	c.inherit(elems)
	switch {
	case spelling != "":
	case t.Kind == VectorType:
		spelling = "<" + spellAll(elems) + ">"
	case t.Kind == ArrayType:
		spelling = "[" + spellAll(elems) + "]"
	case t.Packed:
		spelling = "<{ " + spellAll(elems) + " }>"
	default:
		spelling = "{ " + spellAll(elems) + " }"
	}
	return NewConst(c, spelling)
}

// NewExpression returns the constant that an expression is. One that only casts or offsets a global's address is
// worked out. A cast or a getelementptr may have an empty spelling, which is then made from its parts.
func NewExpression(t *Type, e *Expression, spelling string) *Const {
	switch {
	case spelling != "":
	case e.Op == OpGEP:
		spelling = e.Op.String() + e.Flags.String() + " (" + e.Elem.String() + ", " + spellAll(e.Args) + ")"
	default:
		spelling = e.Op.String() + " (" + spellAll(e.Args) + " to " + t.String() + ")"
	}
	c := Const{Kind: ConstExpr, Typ: t, Expr: e}
	if e.Keyword != "" {
		return NewConst(c, spelling)
	}
	c.inherit(e.Args)
	c.Traps = c.Traps || e.Op.IsDivision()
	flagged := e.Flags != 0 || e.InRange
	isInGlobal := len(e.Args) > 0 && (e.Args[0].Kind == ConstAddress || e.Args[0].Place != nil)
	moves := isInGlobal && t.Kind == PointerType && (e.Op == OpGEP || e.Op == OpBitCast)
	if !moves || !c.offsetFrom(e.Args[0], e.Elem, e.Args[1:], flagged) {
		c.Undefined = c.Undefined || flagged || !e.Op.IsCast() || e.Op.IsFloating()
	}
	return NewConst(c, spelling)
}

// NewMetadataConst returns the argument of type metadata that is a node.
func NewMetadataConst(t *Type, node *Metadata) *Const {
	c := NewConst(Const{Kind: ConstMetadata, Typ: t, Metadata: &MetadataArg{Node: node}}, "!?") // it has no number yet
	c.hash = uint32(maphash.Comparable(spellingSeed, node))
	return c
}

// AsmUnwinds reports whether inline assembly may throw.
func (c *Const) AsmUnwinds() bool { return strings.Contains(c.Data, "unwind") }

// NewMetadataString returns the argument of type metadata that is a string, which needs no escapes.
func NewMetadataString(t *Type, s string) *Const {
	spelling := `!"` + s + `"`
	return NewConst(Const{Kind: ConstMetadata, Typ: t, Metadata: &MetadataArg{String: spelling}}, spelling)
}
