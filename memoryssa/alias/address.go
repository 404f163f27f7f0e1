package alias

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Address is Object + Index + Offset. Two equal Addresses of one [Analysis] are the same byte.
type Address struct {
	Object *Object
	// Index is nil if the offset is constant.
	Index  *Index
	Offset int64
}

// SameRoot reports whether two addresses differ by a constant.
func (p Address) SameRoot(q Address) bool { return p.Object == q.Object && p.Index == q.Index }

// Plus returns the address some bytes further on.
func (p Address) Plus(bytes int64) Address {
	p.Offset = ssa.SignExtend(uint64(p.Offset+bytes), p.Object.indexBits)
	return p
}

// Parts calls yield with each value that the address is computed from, until it returns false.
func (p Address) Parts(yield func(*ssa.Value) bool) {
	if v := p.Object.Value; v != nil && !yield(v) || p.Index == nil {
		return
	}
	for _, t := range p.Index.terms {
		if t.value == nil || !yield(t.value) {
			return
		}
	}
}

// Index is a sum of scaled values, interned for one function.
type Index struct {
	// ID is distinct for each Index of the function, and not 0.
	ID    int32
	terms terms
	// skew is what each candidate layout adds to the offset, which is that under the first.
	skew ssa.PerLayout
}

// terms is ordered by value ID. Unused entries come last and are zero.
type terms [3]term

type term struct {
	value  *ssa.Value
	scale  int64
	widens widening
	// unit is nil if scale counts bytes. Else it counts the strides of this type, on which the candidate layouts differ.
	unit *ssa.Type
}

// widening is how a value is brought to the width of an offset.
type widening uint8

const (
	asIs widening = iota // or truncated
	signed
	unsigned
)

// add reports false if there is no room for another term.
func (ts *terms) add(t term) bool {
	for i := range ts {
		switch at := &ts[i]; {
		case at.value == t.value && at.widens == t.widens && at.unit == t.unit:
			at.scale += t.scale
			if at.scale == 0 {
				copy(ts[i:], ts[i+1:])
				ts[len(ts)-1] = term{}
			}
			return true
		case at.value == nil || at.value.ID > t.value.ID:
			if ts[len(ts)-1].value != nil {
				return false
			}
			copy(ts[i+1:], ts[i:])
			*at = t
			return true
		}
	}
	return false
}

// period returns a number that divides the difference between two indices, whatever their values are.
func (x *Index) period(y *Index) uint64 {
	var xs, ys terms
	if x != nil {
		xs = x.terms
	}
	if y != nil {
		ys = y.terms
	}
	period := uint64(0)
	include := func(scale int64) {
		for n := uint64(max(scale, -scale)); n != 0; {
			period, n = n, period%n
		}
	}
	for _, t := range xs {
		if i := slices.IndexFunc(ys[:], func(u term) bool { return u.value == t.value && u.widens == t.widens }); i >= 0 {
			t.scale, ys[i].scale = t.scale-ys[i].scale, 0
		}
		include(t.scale)
	}
	for _, t := range ys {
		include(t.scale)
	}
	return period
}

// place is an address, with what is known about how it was computed.
type place struct {
	Address
	// exact says that no step wrapped, and ascends that in addition the index is not negative.
	exact, ascends bool
}

// sum is a place that is being worked out.
type sum struct {
	place
	terms terms
	skew  ssa.PerLayout
}

func (p place) open() sum {
	s := sum{place: p}
	if p.Index != nil {
		s.terms, s.skew = p.Index.terms, p.Index.skew
	}
	return s
}

func (a *Analysis) close(s *sum) place {
	s.Address = s.Plus(0)
	switch {
	case s.terms[0].value == nil && s.skew == ssa.PerLayout{}:
		s.Index = nil
	case s.Index == nil || s.Index.terms != s.terms || s.Index.skew != s.skew:
		key := Index{terms: s.terms, skew: s.skew}
		s.Index = a.indexes[key]
		if s.Index == nil {
			s.Index = &Index{int32(len(a.indexes) + 1), s.terms, s.skew}
			a.indexes[key] = s.Index
		}
	}
	return s.place
}

// Address takes a pointer apart.
func (a *Analysis) Address(pointer *ssa.Value) Address { return a.placeOf(pointer, 0).Address }

// maxChain bounds the steps from a pointer to its object that are taken at once.
const maxChain = 64

func (a *Analysis) placeOf(v *ssa.Value, depth int) place {
	v = a.view.Leader(v)
	facts := a.facts(v)
	if facts.pointerEpoch != a.epoch {
		p, ok := place{}, false
		if depth < maxChain {
			p, ok = a.derive(v, depth+1)
		}
		if !ok {
			p = place{Address{Object: a.objectOf(v)}, true, true}
			if v.IsConst(ssa.ConstAddress) {
				p.Address = p.Plus(v.Const.Offset)
			} else if v.Const != nil && v.Const.Place != nil {
				s := p.open()
				s.addPerLayout(1, v.Const.Place.Offsets)
				p = a.close(&s)
			}
		}
		facts.pointer, facts.pointerEpoch = p, a.epoch
	}
	return facts.pointer
}

// sameAddressAs returns the operand of v that is the same address, or nil.
func sameAddressAs(v *ssa.Value) *ssa.Value {
	switch {
	case v.Op == ssa.OpBitCast && v.Operand(0).Type.Kind == ssa.PointerType:
		return v.Operand(0)
	case v.Is(ssa.IntrinsicLaunder):
		return v.Operand(1)
	case v.Call != nil:
		for i := 1; i <= int(v.Call.NumArgs); i++ {
			if v.Use(i).Attrs()&ssa.AttrReturned != 0 && v.Operand(i).Type == v.Type {
				return v.Operand(i)
			}
		}
	}
	return nil
}

// derive works out a pointer that is computed from another.
func (a *Analysis) derive(v *ssa.Value, depth int) (place, bool) {
	if v.Type.Kind != ssa.PointerType {
		return place{}, false
	}
	a.consult(v)
	if from := sameAddressAs(v); from != nil {
		return a.placeOf(from, depth), true
	}
	if v.Op != ssa.OpGEP {
		return place{}, false
	}
	s, flags := a.placeOf(v.Operand(0), depth).open(), a.view.Flags(v)
	s.exact = s.exact && flags&ssa.FlagNUSW != 0
	walk := ssa.NewIndexWalk(v.Elem)
	for i := 1; i < v.NumOperands(); i++ {
		index := v.Operand(i)
		strides, fixed, ok := walk.StepPerLayout(index.Const)
		t := term{value: index, scale: strides.Agreed()}
		if t.scale < 0 {
			t.scale, t.unit = 1, walk.Type
		}
		s.addPerLayout(1, fixed)
		if !ok || !a.addIndex(&s, t, flags&ssa.FlagNUW != 0) {
			return place{}, false
		}
	}
	s.ascends = s.ascends && s.exact
	return a.close(&s), true
}

// addIndex adds one index of a getelementptr.
func (a *Analysis) addIndex(s *sum, t term, notNegative bool) bool {
	if width := t.value.Type.Bits; width < s.Object.indexBits {
		t.widens = signed
	} else if width > s.Object.indexBits {
		s.exact = false
	}
	return a.addTerm(s, t, notNegative)
}

// addTerm adds a scaled value, looking through the arithmetic with constants that computes it.
func (a *Analysis) addTerm(s *sum, t term, notNegative bool) bool {
	const small = 1 << 31 // products and sums of these do not overflow
	for range 8 {
		t.value = a.view.Leader(t.value)
		v := t.value
		if t.scale == 0 {
			return true
		}
		if n, ok := v.Int(); ok {
			s.addConstant(t.widened(n, v.Type), &t)
			return true
		}
		a.consult(v)
		flags := a.view.Flags(v)
		if v.Op == ssa.OpSExt || v.Op == ssa.OpZExt {
			inner := v.Operand(0)
			if v.Op == ssa.OpSExt && t.widens == unsigned || inner.Type.Bits >= s.Object.indexBits {
				break
			}
			notNegative = notNegative || v.Op == ssa.OpZExt
			t.value, t.widens = inner, signed
			if v.Op == ssa.OpZExt && flags&ssa.FlagNNeg == 0 {
				t.widens = unsigned
			}
			continue
		}
		if !v.Op.IsBinary() || !v.Type.IsInt() {
			break
		}
		n, ok := a.view.Leader(v.Operand(1)).Int()
		op := v.Op
		if op == ssa.OpOr && flags&ssa.FlagDisjoint != 0 {
			op, flags = ssa.OpAdd, ssa.FlagNSW|ssa.FlagNUW
		}
		// Widening distributes over an operation only if that does not wrap in the same sense.
		needs := [...]ssa.Flags{asIs: 0, signed: ssa.FlagNSW, unsigned: ssa.FlagNUW}[t.widens]
		if !ok || flags&needs != needs || !s.apply(&t, op, t.widened(n, v.Type)) {
			break
		}
		s.exact = s.exact && (needs != 0 || flags&ssa.FlagNSW != 0)
		t.value, notNegative = v.Operand(0), false
	}
	t.value = a.view.Leader(t.value)
	s.exact = s.exact && t.scale > -small && t.scale < small
	s.ascends = s.ascends && t.scale > 0 && (notNegative || t.widens == unsigned)
	return t.scale == 0 || s.terms.add(t)
}

func (t term) widened(n uint64, of *ssa.Type) int64 {
	if t.widens == unsigned {
		return int64(n)
	}
	return ssa.SignExtend(n, of.Bits)
}

// addConstant adds what a term amounts to when its value is n.
func (s *sum) addConstant(n int64, t *term) {
	if t.unit == nil {
		s.Offset += n * t.scale
	} else {
		s.addPerLayout(n*t.scale, t.unit.Strides())
	}
	s.exact = s.exact && fits32(n) && fits32(t.scale) && s.Offset == ssa.SignExtend(uint64(s.Offset), s.Object.indexBits-1)
}

// apply moves "op n" out of a term's value, and reports whether that can be done.
func (s *sum) apply(t *term, op ssa.Op, n int64) bool {
	switch {
	case op == ssa.OpAdd:
		s.addConstant(n, t)
	case op == ssa.OpSub:
		s.addConstant(-n, t)
	case op == ssa.OpMul && n == int64(int32(n)) && t.scale == int64(int32(t.scale)):
		t.scale *= n
	case op == ssa.OpShl && n >= 0 && n < min(31, t.value.Type.Bits) && t.scale == int64(int32(t.scale)):
		t.scale <<= n
	default:
		return false
	}
	return true
}

// Substituted returns the location with each part of its address replaced by what
// substitute returns for it, as when a phi is followed back along one edge. It fails if
// that returns nil.
func (a *Analysis) Substituted(loc *Location, substitute func(*ssa.Value) *ssa.Value) (Location, bool) {
	s := sum{place: place{Address: Address{Object: loc.Object}}}
	if base := loc.Object.Value; base != nil {
		base = substitute(base)
		if base == nil {
			return Location{}, false
		}
		s = a.placeOf(base, 0).open()
	}
	s.Offset += loc.Offset
	if loc.Index != nil {
		s.addPerLayout(1, loc.Index.skew)
		for _, t := range loc.Index.terms {
			if t.value == nil {
				break
			}
			t.value = substitute(t.value)
			if t.value == nil || !a.addTerm(&s, t, false) {
				return Location{}, false
			}
		}
	}
	moved := *loc
	moved.place = place{Address: a.close(&s).Address}
	return moved, true
}
