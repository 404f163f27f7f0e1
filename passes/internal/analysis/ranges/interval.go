package ranges

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
)

// Interval is the integers of a type from First up to Last, which may wrap round. It is neither empty nor all of them.
// Every compare with a constant tests for one, so adding to its operand or joining two tests is arithmetic on intervals.
type Interval struct{ First, Last, Mask uint64 }

// IntervalOf returns the x for which "x pred n" holds. It returns false if that is none or all.
func IntervalOf(pred ssa.Pred, n uint64, t *ssa.Type) (Interval, bool) {
	mask, least := t.Mask(), uint64(0)
	if pred&ssa.PredSigned != 0 {
		least = 1 << (t.Bits - 1)
	}
	most := (least - 1) & mask
	switch pred & ssa.PredOutcomes {
	case ssa.PredEQ:
		return Interval{n, n, mask}, true
	case ssa.PredLT | ssa.PredEQ:
		return Interval{least, n, mask}, n != most
	case ssa.PredGT | ssa.PredEQ:
		return Interval{n, most, mask}, n != least
	}
	r, ok := IntervalOf(pred.Inverse(ssa.OpICmp), n, t)
	return r.Complement(), ok
}

// Complement returns the other integers of the type.
func (r Interval) Complement() Interval {
	return Interval{(r.Last + 1) & r.Mask, (r.First - 1) & r.Mask, r.Mask}
}

// Plus adds a number to each member.
func (r Interval) Plus(n uint64) Interval {
	return Interval{(r.First + n) & r.Mask, (r.Last + n) & r.Mask, r.Mask}
}

// Span is the number of members, less one.
func (r Interval) Span() uint64 { return (r.Last - r.First) & r.Mask }

// Has reports whether a number is a member.
func (r Interval) Has(n uint64) bool { return (n-r.First)&r.Mask <= r.Span() }

// Contains reports whether every member of s is one of r.
func (r Interval) Contains(s Interval) bool {
	return s.Span() <= r.Span() && (s.First-r.First)&r.Mask <= r.Span()-s.Span()
}

// Union joins two intervals that overlap or touch. If all is set, the two cover everything.
func (r Interval) Union(s Interval) (joined Interval, all, ok bool) {
	for range 2 {
		start := (s.First - r.First) & r.Mask
		if start <= r.Span()+1 {
			all = s.Span() >= r.Mask-start
			return Interval{r.First, (r.First + max(r.Span(), start+s.Span())) & r.Mask, r.Mask}, all, true
		}
		r, s = s, r
	}
	return r, false, false
}

// DiffersInOneBit reports whether flipping one bit turns the members of an interval into those of another.
func (r Interval) DiffersInOneBit(s Interval) bool {
	bit := r.First ^ s.First
	return bits.OnesCount64(bit) == 1 && r.Last^s.Last == bit && r.First <= r.Last && r.First^r.Last < bit
}

// AsCompare returns the one compare that tests for the Interval, if there is one. Its predicate is strict.
func (r Interval) AsCompare() (pred ssa.Pred, n uint64, ok bool) {
	outside, sign := r.Complement(), r.Mask>>1+1
	switch {
	case r.Span() == 0:
		return ssa.PredEQ, r.First, true
	case outside.Span() == 0:
		return ssa.PredNE, outside.First, true
	case r.First == sign:
		return ssa.PredSigned | ssa.PredLT, outside.First, true
	case outside.First == sign:
		return ssa.PredSigned | ssa.PredGT, outside.Last, true
	case r.First == 0:
		return ssa.PredLT, outside.First, true
	case outside.First == 0:
		return ssa.PredGT, outside.Last, true
	}
	return 0, 0, false
}
