package alias

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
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
		if t.Value == nil || !yield(t.Value) {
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
	linear.Term
	// unit is nil if the scale counts bytes. Else it counts the strides of this type, on which the candidate layouts differ.
	unit *ssa.Type
}

// add reports false if there is no room for another term.
func (ts *terms) add(t term) bool {
	for i := range ts {
		switch at := &ts[i]; {
		case at.Value == t.Value && at.Extend == t.Extend && at.unit == t.unit:
			at.Scale += t.Scale
			if at.Scale == 0 {
				copy(ts[i:], ts[i+1:])
				ts[len(ts)-1] = term{}
			}
			return true
		case at.Value == nil || at.Value.ID > t.Value.ID:
			if ts[len(ts)-1].Value != nil {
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
	include := func(scale int64) { // period becomes the greatest common divisor
		for n := uint64(max(scale, -scale)); n != 0; {
			period, n = n, period%n
		}
	}
	for _, t := range xs {
		if i := slices.IndexFunc(ys[:], func(u term) bool { return u.Value == t.Value && u.Extend == t.Extend }); i >= 0 {
			t.Scale, ys[i].Scale = t.Scale-ys[i].Scale, 0
		}
		include(t.Scale)
	}
	for _, t := range ys {
		include(t.Scale)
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
	case s.terms[0].Value == nil && s.skew == ssa.PerLayout{}:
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
	var offset linear.Offset
	if !offset.Read(v, v.Operand, s.Object.indexBits) {
		return place{}, false
	}
	s.addPerLayout(1, offset.Bytes)
	s.exact = s.exact && offset.Small && s.offsetFits()
	for _, index := range offset.Indices() {
		s.exact = s.exact && index.Value.Type.Bits <= s.Object.indexBits
		if !a.addTerm(&s, term{index.Term, index.Unit}, flags&ssa.FlagNUW != 0) {
			return place{}, false
		}
	}
	s.ascends = s.ascends && s.exact
	return a.close(&s), true
}

// maxOpened bounds the operations between an index and the value that it is computed from.
const maxOpened = 8

// addTerm adds a scaled value, looking through the arithmetic with constants that computes it.
func (a *Analysis) addTerm(s *sum, t term, notNegative bool) bool {
	t.Value = a.view.Leader(t.Value)
	for i := 0; i < maxOpened && t.Scale != 0; i++ {
		if n, ok := t.Constant(); ok {
			s.addConstant(n, &t)
			return true
		}
		v := t.Value
		a.consult(v)
		step, ok := linear.Open(a.view, v, t.Extend, s.Object.indexBits)
		if !ok || !step.Holds() || v.Op == ssa.OpTrunc || !fits32(step.X.Scale) || !fits32(t.Scale) {
			break
		}
		if step.Y.Value != nil {
			n, constant := step.Y.Constant()
			if !constant {
				break
			}
			s.addConstant(n*step.Y.Scale, &t)
		}
		if v.Op == ssa.OpExtractValue {
			a.consult(v.Operand(0))
		}
		s.exact = s.exact && (step.Needs != 0 || step.Flags&ssa.FlagNSW != 0) && step.X.Value.Type.Bits <= s.Object.indexBits
		notNegative = v.Op == ssa.OpZExt || v.Op == ssa.OpSExt && notNegative
		t.Term = linear.Term{Value: step.X.Value, Scale: t.Scale * step.X.Scale, Extend: step.X.Extend}
	}
	s.exact = s.exact && fits32(t.Scale)
	s.ascends = s.ascends && t.Scale > 0 && (notNegative || t.Extend == linear.Unsigned)
	return t.Scale == 0 || s.terms.add(t)
}

// offsetFits reports whether the offset is far from wrapping.
func (s *sum) offsetFits() bool {
	return s.Offset == ssa.SignExtend(uint64(s.Offset), s.Object.indexBits-1)
}

// addConstant adds what a term amounts to when its value is n.
func (s *sum) addConstant(n int64, t *term) {
	if t.unit == nil {
		s.Offset += n * t.Scale
	} else {
		s.addPerLayout(n*t.Scale, t.unit.Strides())
	}
	s.exact = s.exact && fits32(n) && fits32(t.Scale) && s.offsetFits()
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
			if t.Value == nil {
				break
			}
			t.Value = substitute(t.Value)
			if t.Value == nil || !a.addTerm(&s, t, false) {
				return Location{}, false
			}
		}
	}
	moved := *loc
	moved.place = place{Address: a.close(&s).Address}
	return moved, true
}
