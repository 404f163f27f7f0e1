package ranges

import (
	"math"
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
)

// Binary returns the range of a binary operation that has some flags.
func Binary(op ssa.Op, flags ssa.Flags, x, y Range, t *ssa.Type) Range {
	r, mask := Full(t), t.Mask()
	n, constant := y.UMin, y.UMin == y.UMax
	shifts := constant && n < uint64(t.Bits)
	switch {
	case op == ssa.OpAnd:
		r.Zero, r.One, r.UMax = x.Zero|y.Zero, x.One&y.One, min(x.UMax, y.UMax)
	case op == ssa.OpOr:
		r.Zero, r.One, r.UMin = x.Zero&y.Zero, x.One|y.One, max(x.UMin, y.UMin)
	case op == ssa.OpXor:
		r.Zero, r.One = x.Zero&y.Zero|x.One&y.One, x.Zero&y.One|x.One&y.Zero
	case op == ssa.OpShl && shifts:
		r.Zero, r.One = (x.Zero<<n|(1<<n-1))&mask, x.One<<n&mask
		if x.UMax <= mask>>n {
			r.UMin, r.UMax = x.UMin<<n, x.UMax<<n
		}
		if flags&ssa.FlagNSW != 0 && x.SMin >= 0 {
			r.SMin = 0
		}
	case op == ssa.OpLShr && shifts:
		r.Zero, r.One, r.UMin, r.UMax = x.Zero>>n, x.One>>n, x.UMin>>n, x.UMax>>n
	case op == ssa.OpAShr && shifts:
		r.SMin, r.SMax = x.SMin>>n, x.SMax>>n
	case op == ssa.OpUDiv && constant && n != 0:
		r.UMin, r.UMax = x.UMin/n, x.UMax/n
	case op == ssa.OpLShr, op == ssa.OpUDiv:
		r.UMax = x.UMax
	case op == ssa.OpSDiv && constant && y.SMin > 0:
		r.SMin, r.SMax = x.SMin/y.SMin, x.SMax/y.SMin
	case op == ssa.OpSRem && y.SMin > 0:
		r.SMin, r.SMax = min(max(x.SMin, 1-y.SMax), 0), max(min(x.SMax, y.SMax-1), 0)
	case op == ssa.OpURem && y.UMax != 0:
		r.UMax = min(x.UMax, y.UMax-1)
	case op == ssa.OpMul:
		r = times(x, y, flags, t)
	case op == ssa.OpAdd, op == ssa.OpSub:
		r = additive(op, x, y, flags, t)
	}
	return r.Tightened(t)
}

// Cast returns the range of an integer that is extended or truncated.
func Cast(op ssa.Op, x Range, from, to *ssa.Type) Range {
	r := Full(to)
	r.Zero, r.One = x.Zero&to.Mask(), x.One&to.Mask()
	if op == ssa.OpZExt {
		r.Zero |= to.Mask() &^ from.Mask()
	}
	if op != ssa.OpSExt && x.UMax <= to.Mask() {
		r.UMin, r.UMax = x.UMin, x.UMax
	}
	if op != ssa.OpZExt && x.FitsSigned(to) {
		r.SMin, r.SMax = x.SMin, x.SMax
	}
	return r
}

// NeverWraps returns the senses, as nsw and nuw, in which an addition, a subtraction or a multiplication cannot wrap.
func NeverWraps(op ssa.Op, x, y Range, t *ssa.Type) (flags ssa.Flags) {
	var unsigned, signed bool
	switch op {
	case ssa.OpAdd, ssa.OpSub:
		least, most := signedEnds(op, x, y, t)
		unsigned, signed = x.UMax <= t.Mask()-y.UMax, least.fits && most.fits
		if op == ssa.OpSub {
			unsigned = x.UMin >= y.UMax
		}
	case ssa.OpMul:
		high, low := bits.Mul64(x.UMax, y.UMax)
		_, _, signed = signedProducts(x, y, t)
		unsigned = high == 0 && low <= t.Mask()
	}
	if unsigned {
		flags |= ssa.FlagNUW
	}
	if signed {
		flags |= ssa.FlagNSW
	}
	return flags
}

// end is a signed result as a type holds it. It fits if it did not wrap.
type end struct {
	n    int64
	fits bool
}

// signedEnds returns the least and the greatest sum or difference.
func signedEnds(op ssa.Op, x, y Range, t *ssa.Type) (least, most end) {
	apply := func(m, n int64) end {
		if op == ssa.OpSub {
			difference := ssa.SignExtend(uint64(m-n), t.Bits)
			return end{difference, difference < m == (n > 0)}
		}
		sum := ssa.SignExtend(uint64(m+n), t.Bits)
		return end{sum, sum > m == (n > 0)}
	}
	if op == ssa.OpSub {
		return apply(x.SMin, y.SMax), apply(x.SMax, y.SMin)
	}
	return apply(x.SMin, y.SMin), apply(x.SMax, y.SMax)
}

// signedProducts returns the least and the greatest product, if a type holds them.
func signedProducts(x, y Range, t *ssa.Type) (least, most int64, fit bool) {
	least, most = math.MaxInt64, math.MinInt64
	for _, m := range [...]int64{x.SMin, x.SMax} {
		for _, n := range [...]int64{y.SMin, y.SMax} {
			high, low := bits.Mul64(uint64(max(m, -m)), uint64(max(n, -n)))
			if high != 0 || low > math.MaxInt64 || ssa.SignExtend(uint64(m*n), t.Bits) != m*n {
				return 0, 0, false
			}
			least, most = min(least, m*n), max(most, m*n)
		}
	}
	return least, most, true
}

// lowZeros returns the low bits that are known to be zero, with no other bit below them.
func (r Range) lowZeros() uint64 { return r.Zero &^ (r.Zero + 1) }

// additive bounds a sum or a difference. In each order that lies between its least value and that plus the widths
// of both ranges, unless it wraps on the way. A flag keeps even then an end that fits.
func additive(op ssa.Op, x, y Range, flags ssa.Flags, t *ssa.Type) Range {
	r, mask := Full(t), t.Mask()
	r.Zero = x.lowZeros() & y.lowZeros()

	uMin := (x.UMin + y.UMin) & mask
	if op == ssa.OpSub {
		uMin = (x.UMin - y.UMax) & mask
	}
	switch width, carry := bits.Add64(x.UMax-x.UMin, y.UMax-y.UMin, 0); {
	case carry == 0 && width <= mask-uMin:
		r.UMin, r.UMax = uMin, uMin+width
	case flags&ssa.FlagNUW == 0:
	case op == ssa.OpAdd && x.UMin <= mask-y.UMin:
		r.UMin = uMin
	case op == ssa.OpSub && x.UMax >= y.UMin:
		r.UMax = x.UMax - y.UMin
	}

	least, most := signedEnds(op, x, y, t)
	width, carry := bits.Add64(uint64(x.SMax-x.SMin), uint64(y.SMax-y.SMin), 0)
	isRun, nsw := carry == 0 && width <= uint64(r.SMax-least.n), flags&ssa.FlagNSW != 0
	if isRun || nsw && least.fits {
		r.SMin = least.n
	}
	if isRun || nsw && most.fits {
		r.SMax = most.n
	}
	return r
}

func times(x, y Range, flags ssa.Flags, t *ssa.Type) Range {
	r := Full(t)
	r.Zero = (1<<min(bits.TrailingZeros64(^x.Zero)+bits.TrailingZeros64(^y.Zero), 63) - 1) & t.Mask()
	if high, low := bits.Mul64(x.UMax, y.UMax); high == 0 && low <= t.Mask() {
		r.UMin, r.UMax = x.UMin*y.UMin, low
	}
	if least, most, fit := signedProducts(x, y, t); fit {
		r.SMin, r.SMax = least, most
	} else if flags&ssa.FlagNSW != 0 && x.SMin >= 0 && y.SMin >= 0 {
		r.SMin = 0
	}
	return r
}
