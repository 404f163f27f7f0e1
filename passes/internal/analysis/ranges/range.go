// Package ranges says what values an integer can take.
//
// A [Range] is a bound: the bits that are known, and the least and greatest value, read as unsigned and as signed.
// An [Interval] is exact: the values, which may wrap round, that pass a compare with a constant.
// An [Analysis] finds the range of a value from the operations that compute it and the compares that are known to hold.
package ranges

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
)

// Range bounds an integer of at most 64 bits, unless that is poison.
type Range struct {
	Zero, One  uint64 // the bits known to be so
	UMin, UMax uint64
	SMin, SMax int64
}

// Full returns the range of all values of a type.
func Full(t *ssa.Type) Range {
	top := int64(t.Mask() >> 1)
	return Range{UMax: t.Mask(), SMin: -top - 1, SMax: top}
}

func (r *Range) isFull(t *ssa.Type) bool {
	return r.Zero|r.One|r.UMin == 0 && r.UMax == t.Mask() && uint64(r.SMax-r.SMin) == r.UMax
}

// Exactly returns the range of one number.
func Exactly(n uint64, t *ssa.Type) Range {
	signed := ssa.SignExtend(n, t.Bits)
	return Range{^n & t.Mask(), n, n, n, signed, signed}
}

// Has reports whether a number lies in the range.
func (r Range) Has(n uint64, t *ssa.Type) bool {
	signed := ssa.SignExtend(n, t.Bits)
	return n&r.Zero == 0 && ^n&r.One == 0 && r.UMin <= n && n <= r.UMax && r.SMin <= signed && signed <= r.SMax
}

// Union returns what holds for a value that lies in either range.
func (r Range) Union(s Range) Range {
	return Range{r.Zero & s.Zero, r.One & s.One, min(r.UMin, s.UMin), max(r.UMax, s.UMax), min(r.SMin, s.SMin), max(r.SMax, s.SMax)}
}

// Tightened lets the bits and the two orders narrow each other. Contradictions, which only
// code that never runs can have, give way to knowing nothing.
func (r Range) Tightened(t *ssa.Type) Range {
	mask := t.Mask()
	r.UMin, r.UMax = max(r.UMin, r.One), min(r.UMax, ^r.Zero&mask)
	if r.SMin >= 0 || r.SMax < 0 {
		r.UMin, r.UMax = max(r.UMin, uint64(r.SMin)&mask), min(r.UMax, uint64(r.SMax)&mask)
	}
	if lo, hi := ssa.SignExtend(r.UMin, t.Bits), ssa.SignExtend(r.UMax, t.Bits); (lo < 0) == (hi < 0) {
		r.SMin, r.SMax = max(r.SMin, lo), min(r.SMax, hi)
	}
	same := mask &^ (1<<bits.Len64(r.UMin^r.UMax) - 1) // the leading bits that the whole range shares
	r.Zero, r.One = r.Zero|same&^r.UMin, r.One|same&r.UMin
	if r.UMin > r.UMax || r.SMin > r.SMax || r.Zero&r.One != 0 {
		return Full(t)
	}
	return r
}

// Given narrows a range by a compare that holds between its value and another.
func (r Range) Given(pred ssa.Pred, other Range) Range {
	strict := uint64(^pred & ssa.PredEQ)
	signed := pred&ssa.PredSigned != 0
	switch {
	case pred == ssa.PredEQ:
		return Range{r.Zero | other.Zero, r.One | other.One, max(r.UMin, other.UMin), min(r.UMax, other.UMax), max(r.SMin, other.SMin), min(r.SMax, other.SMax)}
	case pred == ssa.PredNE && other.UMin == other.UMax:
		r.UMin, r.UMax = without(r.UMin, r.UMax, other.UMin)
		r.SMin, r.SMax = without(r.SMin, r.SMax, other.SMin)
	case pred&ssa.PredNE == ssa.PredLT && signed:
		r.SMax = min(r.SMax, other.SMax-int64(strict))
	case pred&ssa.PredNE == ssa.PredLT:
		r.UMax = min(r.UMax, other.UMax-strict)
	case pred&ssa.PredNE == ssa.PredGT && signed:
		r.SMin = max(r.SMin, other.SMin+int64(strict))
	case pred&ssa.PredNE == ssa.PredGT:
		r.UMin = max(r.UMin, other.UMin+strict)
	}
	return r
}

// without takes a number off either end of the run from low to high.
func without[T int64 | uint64](low, high, n T) (T, T) {
	switch {
	case low < high && low == n:
		return low + 1, high
	case low < high && high == n:
		return low, high - 1
	}
	return low, high
}

// FitsSigned reports whether every value, read as signed, is also one of a narrower type.
func (r Range) FitsSigned(t *ssa.Type) bool {
	full := Full(t)
	return r.SMin >= full.SMin && r.SMax <= full.SMax
}

// halfOpen bounds the numbers from low up to but not including high, which may wrap round.
func halfOpen(low, high int64, t *ssa.Type) Range {
	r, first, last := Full(t), Exactly(uint64(low)&t.Mask(), t), Exactly(uint64(high-1)&t.Mask(), t)
	if first.UMin <= last.UMin {
		r.UMin, r.UMax = first.UMin, last.UMin
	}
	if first.SMin <= last.SMin {
		r.SMin, r.SMax = first.SMin, last.SMin
	}
	return r
}
