package llirext

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// ConstKind is the class of a [Const].
type ConstKind uint8

// The kinds of constant.
const (
	// ConstOpaque is any constant that llopt knows only by its text.
	ConstOpaque ConstKind = iota
	// ConstInt has its value in Bits, zero-extended, or in Big if it is wider than 64 bits.
	ConstInt
	// ConstFloat is a float or a double, with its IEEE encoding in Bits.
	ConstFloat
	// ConstZero is null or zeroinitializer.
	ConstZero
	ConstUndef
	ConstPoison
	// ConstAddress is Offset bytes past the start of Global.
	ConstAddress
	// ConstAggregate is a struct, array or vector of Elems.
	ConstAggregate
	// ConstSplat is a vector with Elems[0] in every lane.
	ConstSplat
	// ConstString is an array of the bytes in Data.
	ConstString
)

// Const is a constant. Apart from integers, llir's AST holds it as it is, as an opaque constant.
type Const struct {
	Kind ConstKind
	// Undefined is set if any part may be undef or poison, and Traps if evaluating it may divide by zero.
	Undefined, Traps bool
	Typ              *Type
	Bits             uint64
	Big              *big.Int
	Global           *Global
	Offset           int64
	// Place is set for an opaque address whose offset in a global depends on the candidate layout.
	Place *Place
	Elems []*Const
	Data  string

	text string // as written; empty if it is spelled from its value
	ll   value.Value
	// value stands for this constant in the function numbered serial.
	value  *Value
	serial uint64
}

// Type returns the constant's type in llir's AST.
func (c *Const) Type() types.Type { return c.Typ.LL }

// IsConstant makes Const one of llir's constants.
func (*Const) IsConstant() {}

// String spells the constant with its type.
func (c *Const) String() string { return c.Typ.String() + " " + c.Ident() }

// Ident spells the constant without its type.
func (c *Const) Ident() string {
	switch {
	case c.text != "":
		return c.text
	case c.Kind == ConstFloat:
		return formatFloat(c.Bits, c.Typ.Bits)
	case c.Big != nil:
		return c.SignedBig().String()
	case c.Typ.Bits == 1:
		return strconv.FormatBool(c.Bits != 0)
	}
	return strconv.FormatInt(c.Signed(), 10)
}

// CanBeCopied reports whether the constant may be written in any function. A blockaddress of a
// numbered block may not come after that block's function.
func (c *Const) CanBeCopied() bool { return !c.Traps && !strings.Contains(c.text, "blockaddress") }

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

func (c *Const) lowered() value.Value {
	if c.ll == nil {
		c.ll = c
		if t, ok := c.Typ.LL.(*types.IntType); ok && c.Kind == ConstInt && c.Big == nil {
			x := c.Signed()
			if t.BitSize == 1 {
				x = int64(c.Bits)
			}
			c.ll = constant.NewInt(t, x)
		}
	}
	return c.ll
}

// constPool interns the constants that one parser meets.
type constPool struct {
	numbers map[numberKey]*Const
	spelled map[spelledKey]*Const
	recent  *[1024]*Const // of numbers, which is too slow for how often the same few recur
}

type numberKey struct {
	typ  uint64
	bits uint64
}

type spelledKey struct {
	typ  *Type
	text string
}

func newConstPool() constPool {
	return constPool{map[numberKey]*Const{}, map[spelledKey]*Const{}, new([1024]*Const)}
}

// number interns an integer of at most 64 bits, a float or a double.
func (cp *constPool) number(t *Type, bits uint64) *Const {
	bits &= t.Mask()
	recent := &cp.recent[(bits+bits>>10+uint64(t.ID)*131)%uint64(len(cp.recent))]
	if c := *recent; c != nil && c.Bits == bits && c.Typ == t {
		return c
	}
	key := numberKey{uint64(t.ID), bits}
	c := cp.numbers[key]
	if c == nil {
		c = &Const{Kind: ConstInt, Typ: t, Bits: bits}
		if t.Kind == FloatType {
			c.Kind = ConstFloat
		}
		cp.numbers[key] = c
	}
	*recent = c
	return c
}

// MaxFoldedBits bounds the integers whose value is worked out. Wider ones stay text.
const MaxFoldedBits = 1 << 12

// integer interns x, reduced to the width of t.
func (cp *constPool) integer(t *Type, x *big.Int) *Const {
	if t.Bits <= 64 && x.IsInt64() {
		return cp.number(t, uint64(x.Int64()))
	}
	mask := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))
	x = mask.And(x, mask.Sub(mask, big.NewInt(1)))
	if t.Bits <= 64 {
		return cp.number(t, x.Uint64())
	}
	c := Const{Kind: ConstInt, Typ: t, Big: x}
	c.text = c.Ident()
	return cp.intern(&c)
}

// intern returns the one constant of this pool that has c's type and text.
func (cp *constPool) intern(c *Const) *Const {
	if c.text == "" {
		return cp.number(c.Typ, c.Bits)
	}
	key := spelledKey{c.Typ, c.text}
	known := cp.spelled[key]
	if known == nil {
		known = new(Const)
		*known = *c
		known.ll, known.value, known.serial = nil, nil, 0
		cp.spelled[key] = known
	}
	return known
}

func (cp *constPool) undef(t *Type) *Const {
	return cp.intern(&Const{Kind: ConstUndef, Typ: t, Undefined: true, text: "undef"})
}

func (cp *constPool) poison(t *Type) *Const {
	return cp.intern(&Const{Kind: ConstPoison, Typ: t, Undefined: true, text: "poison"})
}

func (cp *constPool) zero(t *Type) *Const {
	switch {
	case t.IsInt() || t.IsFloat():
		return cp.number(t, 0)
	case t.Kind == IntType && t.Bits <= MaxFoldedBits:
		return cp.integer(t, new(big.Int))
	case t.Kind == PointerType:
		return cp.intern(&Const{Kind: ConstZero, Typ: t, text: "null"})
	}
	return cp.intern(&Const{Kind: ConstZero, Typ: t, text: "zeroinitializer"})
}

// aggregate interns a struct, array or vector. An empty text is spelled from the elements.
func (cp *constPool) aggregate(t *Type, elems []*Const, text string) *Const {
	c := Const{Kind: ConstAggregate, Typ: t, Elems: elems, text: text}
	for _, e := range elems {
		c.Undefined, c.Traps = c.Undefined || e.Undefined, c.Traps || e.Traps
	}
	if text == "" {
		parts := make([]string, len(elems))
		for i, e := range elems {
			parts[i] = e.String()
		}
		switch body := strings.Join(parts, ", "); {
		case t.Kind == VectorType:
			c.text = "<" + body + ">"
		case t.Kind == ArrayType:
			c.text = "[" + body + "]"
		case t.Packed:
			c.text = "<{ " + body + " }>"
		default:
			c.text = "{ " + body + " }"
		}
	}
	return cp.intern(&c)
}

// constant returns the value that stands for one of the reader's own constants.
func (f *Func) constant(c *Const) *Value {
	if c.serial != f.serial {
		c.value, c.serial = f.newValue(OpConst, c.Typ), f.serial
		c.value.Const = c
	}
	return c.value
}

// Const returns the value that stands for c, which may come from a global's initializer.
// Equal constants of a function are one value, but different values may still be equal.
func (f *Func) Const(c *Const) *Value { return f.constant(f.r.consts.intern(c)) }

// Number returns the constant of an integer type, a float or a double that has the given bits.
func (f *Func) Number(t *Type, bits uint64) *Value {
	if t.Bits > 64 {
		return f.BigInt(t, new(big.Int).SetUint64(bits))
	}
	return f.constant(f.r.consts.number(t, bits))
}

// BigInt returns an integer constant: x reduced to the width of t.
func (f *Func) BigInt(t *Type, x *big.Int) *Value { return f.constant(f.r.consts.integer(t, x)) }

// Bool returns true or false.
func (f *Func) Bool(b bool) *Value {
	if b {
		return f.Number(f.Module.Types.Bool, 1)
	}
	return f.Number(f.Module.Types.Bool, 0)
}

// Zero returns the constant of a type whose bits are all zero.
func (f *Func) Zero(t *Type) *Value { return f.constant(f.r.consts.zero(t)) }

// Undef returns undef.
func (f *Func) Undef(t *Type) *Value { return f.constant(f.r.consts.undef(t)) }

// Poison returns poison.
func (f *Func) Poison(t *Type) *Value { return f.constant(f.r.consts.poison(t)) }

// Aggregate returns the struct, array or vector of some constants.
func (f *Func) Aggregate(t *Type, elems []*Value) *Value {
	parts := make([]*Const, len(elems))
	zero := true
	for i, e := range elems {
		parts[i] = e.Const
		zero = zero && e.IsZero()
	}
	if zero {
		return f.Zero(t)
	}
	return f.constant(f.r.consts.aggregate(t, parts, ""))
}

// Member returns a field, element or lane of a constant, or nil if it is not known.
func (f *Func) Member(c *Const, index uint64) *Value {
	t := c.Typ.Member(index)
	if t == nil {
		return nil
	}
	switch c.Kind {
	case ConstZero:
		return f.Zero(t)
	case ConstUndef:
		return f.Undef(t)
	case ConstPoison:
		return f.Poison(t)
	case ConstAggregate:
		return f.Const(c.Elems[index])
	case ConstSplat:
		return f.Const(c.Elems[0])
	case ConstString:
		if t.IsInt() {
			return f.Number(t, uint64(c.Data[index]))
		}
	}
	return nil
}
