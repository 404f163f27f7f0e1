package affine

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Form is a constant plus multiples of products, in arithmetic that wraps at some width. It never changes.
type Form struct {
	Bits int64
	// Base is the pointer that the rest is added to, in bytes. It is nil for an integer.
	Base     *ssa.Value
	Constant int64
	// Terms are in a fixed order, and none has the scale 0.
	Terms []Term
}

// Term is a multiple of a product.
type Term struct {
	Scale int64
	// Factors are in a fixed order. Those that are not needed come last, and are zero.
	Factors [maxFactors]Factor
}

// Factor is a value that is not taken apart, or else "k choose Degree" for the number k of iterations that a loop has completed.
// In that basis a sum over the iterations just raises the degree.
type Factor struct {
	Value *ssa.Value
	Loop  *cfg.Loop
	// Extend brings the value to the width of the form. A pointer stands for its address.
	Extend linear.Extension
	Degree uint8
}

// The limits of a form. "k choose 4" would take more bits than k has.
const maxTerms, maxFactors, maxDegree = 8, 3, 3

// rank orders the values first, then the counters, and the zero factor last.
func (f Factor) rank() int64 {
	switch {
	case f.Value != nil:
		return int64(f.Value.ID)<<2 | int64(f.Extend)
	case f.Loop != nil:
		return 1<<40 | int64(f.Loop.Header.ID)<<2 | int64(f.Degree)
	}
	return math.MaxInt64
}

func compareFactors(a, b Factor) int { return cmp.Compare(a.rank(), b.rank()) }

func compareTerms(a, b Term) int {
	return slices.CompareFunc(a.Factors[:], b.Factors[:], compareFactors)
}

// Used returns the factors that the term has.
func (t *Term) Used() []Factor {
	if end := slices.Index(t.Factors[:], Factor{}); end >= 0 {
		return t.Factors[:end]
	}
	return t.Factors[:]
}

// counter returns the place of a loop's counter among the factors, or -1.
func (t *Term) counter(loop *cfg.Loop) int {
	return slices.IndexFunc(t.Factors[:], func(f Factor) bool { return f.Loop == loop })
}

// with returns the term with one more factor, if there is room.
func (t Term) with(f Factor) (Term, bool) {
	if t.Factors[maxFactors-1] != (Factor{}) {
		return t, false
	}
	t.Factors[maxFactors-1] = f
	slices.SortFunc(t.Factors[:], compareFactors)
	return t, true
}

func (t Term) without(i int) Term {
	copy(t.Factors[i:], t.Factors[i+1:])
	t.Factors[maxFactors-1] = Factor{}
	return t
}

func formOf(f Factor, bits int64) Form {
	return Form{Bits: bits, Terms: []Term{{1, [maxFactors]Factor{f}}}}
}

// Number returns the form's value, sign-extended, if it is a constant.
func (f Form) Number() (int64, bool) { return f.Constant, f.Base == nil && len(f.Terms) == 0 }

// all yields the constant, as a term without factors, and then the terms.
func (f Form) all() iter.Seq[Term] {
	return func(yield func(Term) bool) {
		more := yield(Term{Scale: f.Constant})
		for i := 0; more && i < len(f.Terms); i++ {
			more = yield(f.Terms[i])
		}
	}
}

// add adds a term in place, so the form must own its terms.
func (f *Form) add(t Term) {
	wrap := func(n int64) int64 { return ssa.SignExtend(uint64(n), f.Bits) }
	if t.Factors[0] == (Factor{}) {
		f.Constant = wrap(f.Constant + t.Scale)
		return
	}
	i, found := slices.BinarySearchFunc(f.Terms, t, compareTerms)
	if !found {
		f.Terms = slices.Insert(f.Terms, i, Term{Factors: t.Factors})
	}
	f.Terms[i].Scale = wrap(f.Terms[i].Scale + t.Scale)
	if f.Terms[i].Scale == 0 {
		f.Terms = slices.Delete(f.Terms, i, i+1)
	}
}

// Plus returns f plus a multiple of an integer form.
func (f Form) Plus(g Form, scale int64) Form {
	if len(f.Terms) == 0 && scale == 1 && f.Bits == g.Bits {
		f.Terms, g.Terms = g.Terms, nil
	}
	if len(g.Terms) > 0 {
		f.Terms = append(make([]Term, 0, len(f.Terms)+len(g.Terms)), f.Terms...)
	}
	f.add(Term{Scale: g.Constant * scale})
	for _, t := range g.Terms {
		t.Scale *= scale
		f.add(t)
	}
	return f
}

// Minus returns the integer f - g. Both are integers, or both are pointers.
func (f Form) Minus(g Form) Form {
	if f.Base != g.Base {
		f, g = f.Address(), g.Address()
	}
	f.Base = nil
	return f.Plus(g, -1)
}

// Address returns a pointer's form as that of an integer.
func (f Form) Address() Form {
	base := f.Base
	if base == nil {
		return f
	}
	f.Base = nil
	return f.Plus(formOf(Factor{Value: base}, f.Bits), 1)
}

// times returns the product of two integer forms, if that is within the limits.
func (f Form) times(g Form) (Form, bool) {
	product := Form{Bits: f.Bits}.Plus(f, g.Constant)
	for _, t := range g.Terms {
		part := Form{Bits: f.Bits}.Plus(f, t.Scale)
		for _, factor := range t.Used() {
			var ok bool
			if part, ok = part.timesFactor(factor); !ok {
				return f, false
			}
		}
		product = product.Plus(part, 1)
	}
	return product, len(product.Terms) <= maxTerms
}

func (f Form) timesFactor(factor Factor) (Form, bool) {
	product := Form{Bits: f.Bits}
	for t := range f.all() {
		i := -1
		if factor.Loop != nil {
			i = t.counter(factor.Loop)
		}
		if i < 0 {
			longer, ok := t.with(factor)
			if !ok {
				return f, false
			}
			product.add(longer)
			continue
		}
		// k * (k choose d) is d * (k choose d) + (d + 1) * (k choose d + 1).
		degree := max(t.Factors[i].Degree, factor.Degree)
		if min(t.Factors[i].Degree, factor.Degree) > 1 || degree == maxDegree {
			return f, false
		}
		for d := degree; d <= degree+1; d++ {
			raised := t
			raised.Scale, raised.Factors[i].Degree = t.Scale*int64(d), d
			product.add(raised)
		}
	}
	return product, true
}

// summed returns the sum of a form over the iterations that a loop has completed, if that is within the limits.
func (f Form) summed(loop *cfg.Loop) (Form, bool) {
	sum := Form{Bits: f.Bits}
	for t := range f.all() {
		var ok bool
		if i := t.counter(loop); i >= 0 {
			t.Factors[i].Degree++
			ok = t.Factors[i].Degree <= maxDegree
		} else {
			t, ok = t.with(Factor{Loop: loop, Degree: 1})
		}
		if !ok {
			return f, false
		}
		sum.add(t)
	}
	return sum, true
}

// IsClosed reports whether the form depends on nothing that changes in a loop but that loop's own counter.
func (f Form) IsClosed(loop *cfg.Loop) bool {
	for i := range f.Terms {
		for _, factor := range f.Terms[i].Used() {
			if factor.Value != nil && !loop.IsInvariant(factor.Value) || factor.Loop != nil && factor.Loop != loop && loop.Contains(factor.Loop.Header) {
				return false
			}
		}
	}
	return f.Base == nil || loop.IsInvariant(f.Base)
}

// Loops returns those whose counters the form has.
func (f Form) Loops() (loops []*cfg.Loop) {
	for i := range f.Terms {
		for _, factor := range f.Terms[i].Used() {
			if factor.Loop != nil && !slices.Contains(loops, factor.Loop) {
				loops = append(loops, factor.Loop)
			}
		}
	}
	return loops
}

// Recurrence is a value that grows by the same amount in each iteration of a loop.
type Recurrence struct {
	// Start is the value in the first iteration. Both are invariant.
	Start, Step Form
}

// Recurrence returns the form as such a value, if it is one. The step of an invariant is 0.
func (f Form) Recurrence(loop *cfg.Loop) (Recurrence, bool) {
	if !f.IsClosed(loop) {
		return Recurrence{}, false
	}
	return f.Along(loop)
}

// Along splits a form into what a loop's counter adds in each iteration, and the rest. The two may still hold other
// counters, and values that change.
func (f Form) Along(loop *cfg.Loop) (Recurrence, bool) {
	r := Recurrence{Form{Bits: f.Bits, Base: f.Base, Constant: f.Constant}, Form{Bits: f.Bits}}
	for _, t := range f.Terms {
		switch i := t.counter(loop); {
		case i < 0:
			r.Start.add(t)
		case t.Factors[i].Degree > 1:
			return r, false
		default:
			r.Step.add(t.without(i))
		}
	}
	return r, true
}
