package ssa

import (
	"math"
	"math/big"
	"slices"

	"github.com/llopt/llopt/internal/slab"
)

// constTable finds the value that stands for a constant in one function, by open addressing.
type constTable struct {
	slots []*Value
	count int
}

func (t *constTable) reset() {
	const usual = 64
	t.slots, t.count = slab.Zeroed(t.slots, usual), 0
}

// slot returns where the constant of a hash is or belongs.
func (t *constTable) slot(hash uint32, is func(*Const) bool) **Value {
	mask := uint32(len(t.slots) - 1)
	i := hash & mask
	for t.slots[i] != nil && !is(t.slots[i].Const) {
		i = (i + 1) & mask
	}
	return &t.slots[i]
}

// reserve makes room for one more.
func (t *constTable) reserve() {
	if 2*t.count < len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]*Value, max(4*len(old), 4))
	for _, v := range old {
		if v != nil {
			*t.slot(v.Const.hash, func(*Const) bool { return false }) = v
		}
	}
}

// Const returns the value that stands for a constant. Equal constants of a function are one
// value, but different values may still be equal.
func (f *Func) Const(c *Const) *Value {
	table := &f.mem.consts
	table.reserve()
	slot := table.slot(c.hash, c.Equal)
	if *slot == nil {
		*slot = f.newValue(OpConst, c.Typ)
		(*slot).Const = c
		table.count++
	}
	return *slot
}

// Number returns the constant of an integer type, a float or a double that has the given bits.
func (f *Func) Number(t *Type, bits uint64) *Value {
	if t.Bits > 64 {
		return f.BigInt(t, new(big.Int).SetUint64(bits))
	}
	bits &= t.Mask()
	hash := hashOf(t, bits)
	is := func(c *Const) bool { return c.Bits == bits && c.Typ == t && c.spelling == "" }
	f.mem.consts.reserve()
	if v := *f.mem.consts.slot(hash, is); v != nil {
		return v
	}
	if f.pool == nil {
		return f.Const(NewNumber(t, bits))
	}
	recent := &f.pool.numbers[hash%uint32(len(f.pool.numbers))]
	if *recent == nil || !is(*recent) {
		*recent = NewNumber(t, bits)
	}
	return f.Const(*recent)
}

// BigInt returns an integer constant: x reduced to the width of t.
func (f *Func) BigInt(t *Type, x *big.Int) *Value {
	if t.Bits <= 64 && x.IsInt64() {
		return f.Number(t, uint64(x.Int64()))
	}
	return f.Const(NewInteger(t, x))
}

// FloatNumber returns the float or the double that is nearest to x.
func (f *Func) FloatNumber(t *Type, x float64) *Value {
	if t.Bits == 32 {
		return f.Number(t, uint64(math.Float32bits(float32(x))))
	}
	return f.Number(t, math.Float64bits(x))
}

// Bool returns true or false.
func (f *Func) Bool(b bool) *Value {
	if b {
		return f.Number(f.Module.Types.Bool, 1)
	}
	return f.Number(f.Module.Types.Bool, 0)
}

// Zero returns the constant of a type whose bits are all zero.
func (f *Func) Zero(t *Type) *Value {
	if t.IsInt() || t.IsFloat() {
		return f.Number(t, 0)
	}
	return f.Const(t.Zero())
}

// Undef returns undef.
func (f *Func) Undef(t *Type) *Value { return f.Const(t.Undef()) }

// Poison returns poison.
func (f *Func) Poison(t *Type) *Value { return f.Const(t.Poison()) }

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
	return f.Const(NewAggregate(t, parts, ""))
}

// LaneNumber is [Func.Number] for a scalar, and for each lane of a vector that is not scalable.
func (f *Func) LaneNumber(t *Type, bits uint64) *Value {
	n := f.Number(t.Scalar(), bits)
	if t.Kind != VectorType {
		return n
	}
	return f.Aggregate(t, slices.Repeat([]*Value{n}, int(t.Len)))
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

// AllOnes returns the integer of a type whose bits are all set.
func (f *Func) AllOnes(t *Type) *Value { return f.BigInt(t, big.NewInt(-1)) }

// Globals calls visit with each global that the function names, debug records aside. It may name one several times.
func (f *Func) Globals(visit func(*Global)) {
	for _, c := range [...]*Const{f.Personality, f.Prefix, f.Prologue} {
		if c != nil {
			c.Globals(visit)
		}
	}
	for _, v := range f.mem.consts.slots {
		if v != nil && v.IsUsed() {
			v.Const.Globals(visit)
		}
	}
}

// Constants returns the operands that name any of some globals, in the order of their IDs.
func (f *Func) Constants(naming func(*Global) bool) []*Value {
	var names bool
	visit := func(g *Global) { names = names || naming(g) }
	return f.usedConstants(func(c *Const) bool {
		names = false
		c.Globals(visit)
		return names
	})
}

// Expressions returns the operands of kind [ConstExpr], in the order of their IDs.
func (f *Func) Expressions() []*Value {
	return f.usedConstants(func(c *Const) bool { return c.Kind == ConstExpr })
}

// usedConstants returns the wanted constants that are operands. It sorts them, since the order of the table varies between runs.
func (f *Func) usedConstants(wanted func(*Const) bool) (found []*Value) {
	for _, v := range f.mem.consts.slots {
		if v != nil && v.IsUsed() && wanted(v.Const) {
			found = append(found, v)
		}
	}
	slices.SortFunc(found, func(a, b *Value) int { return int(a.ID - b.ID) })
	return found
}
