package simplify

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
)

// bounds is what is known about an integer of at most 64 bits, unless it is poison.
type bounds struct {
	zero, one  uint64 // the bits known to be so
	umin, umax uint64
	smin, smax int64
}

func anything(t *ssa.Type) bounds {
	top := int64(t.Mask() >> 1)
	return bounds{umax: t.Mask(), smin: -top - 1, smax: top}
}

func exactly(n uint64, t *ssa.Type) bounds {
	signed := ssa.SignExtend(n, t.Bits)
	return bounds{^n & t.Mask(), n, n, n, signed, signed}
}

// either returns what holds for a value that is a or b.
func either(a, b bounds) bounds {
	return bounds{a.zero & b.zero, a.one & b.one, min(a.umin, b.umin), max(a.umax, b.umax), min(a.smin, b.smin), max(a.smax, b.smax)}
}

// settled lets the bits and the two ranges tighten each other. Contradictions, which only
// code that never runs can have, give way to knowing nothing.
func (b bounds) settled(t *ssa.Type) bounds {
	mask := t.Mask()
	b.umin, b.umax = max(b.umin, b.one), min(b.umax, ^b.zero&mask)
	if b.smin >= 0 || b.smax < 0 {
		b.umin, b.umax = max(b.umin, uint64(b.smin)&mask), min(b.umax, uint64(b.smax)&mask)
	}
	if lo, hi := ssa.SignExtend(b.umin, t.Bits), ssa.SignExtend(b.umax, t.Bits); (lo < 0) == (hi < 0) {
		b.smin, b.smax = max(b.smin, lo), min(b.smax, hi)
	}
	same := mask &^ (1<<bits.Len64(b.umin^b.umax) - 1) // the leading bits that the whole range shares
	b.zero, b.one = b.zero|same&^b.umin, b.one|same&b.umin
	if b.umin > b.umax || b.smin > b.smax || b.zero&b.one != 0 {
		return anything(t)
	}
	return b
}

// maxDepth bounds how many operations are looked through.
const maxDepth = 3

func (s *Simplifier) bounds(v *ssa.Value, depth int) bounds {
	if n, ok := v.Int(); ok {
		return exactly(n, v.Type)
	}
	b := anything(v.Type)
	if depth <= maxDepth {
		b = s.computed(v, depth+1)
	}
	s.relations = s.env.Relations(v, s.relations[:0])
	for i := len(s.relations) - 1; i >= 0; i-- { // the earliest first, so that x != 0 can tighten x >= 0
		r, other := s.relations[i], anything(v.Type)
		if n, ok := r.Other.Int(); ok {
			other = exactly(n, v.Type)
		}
		b = b.given(r.Pred, other)
	}
	return b.settled(v.Type)
}

// given narrows b by a compare with another value.
func (b bounds) given(pred ssa.Pred, other bounds) bounds {
	strict := uint64(^pred & ssa.PredEQ)
	switch signed := pred&ssa.PredSigned != 0; {
	case pred == ssa.PredNE && other.umin == other.umax:
		if b.umin < b.umax && b.umin == other.umin {
			b.umin++
		} else if b.umin < b.umax && b.umax == other.umin {
			b.umax--
		}
		if b.smin < b.smax && b.smin == other.smin {
			b.smin++
		} else if b.smin < b.smax && b.smax == other.smin {
			b.smax--
		}
	case pred&ssa.PredNE == ssa.PredLT && signed:
		b.smax = min(b.smax, other.smax-int64(strict))
	case pred&ssa.PredNE == ssa.PredLT:
		b.umax = min(b.umax, other.umax-strict)
	case pred&ssa.PredNE == ssa.PredGT && signed:
		b.smin = max(b.smin, other.smin+int64(strict))
	case pred&ssa.PredNE == ssa.PredGT:
		b.umin = max(b.umin, other.umin+strict)
	}
	return b
}

// computed returns what follows from the operation that makes v.
func (s *Simplifier) computed(v *ssa.Value, depth int) bounds {
	t := v.Type
	b := anything(t)
	operand := func(i int) bounds { return s.bounds(s.operand(v, i), depth) }
	switch v.Op {
	case ssa.OpZExt:
		from := operand(0)
		b.zero, b.one, b.umin, b.umax = from.zero|t.Mask()&^v.Operand(0).Type.Mask(), from.one, from.umin, from.umax
	case ssa.OpSExt:
		from := operand(0)
		b.zero, b.one, b.smin, b.smax = from.zero, from.one, from.smin, from.smax
	case ssa.OpTrunc:
		if v.Operand(0).Type.IsInt() {
			from := operand(0)
			if b.zero, b.one = from.zero&t.Mask(), from.one&t.Mask(); from.umax <= t.Mask() {
				b.umin, b.umax = from.umin, from.umax
			}
		}
	case ssa.OpSelect:
		return either(operand(1), operand(2))
	case ssa.OpPhi:
		return constantPhi(v)
	case ssa.OpLoad:
		if v.Has(ssa.MDNoUndef) && v.Has(ssa.MDRange) { // without !noundef, a merge may drop the range
			claim := s.f.Attachment(v, ssa.MDRange)
			lo, _ := claim.Int(0)
			if hi, ok := claim.Int(1); ok && claim.Len() == 2 && lo < hi {
				b.smin, b.smax = lo, hi-1
			}
		}
	case ssa.OpICmp, ssa.OpFCmp:
	default:
		if v.Op.IsBinary() && (v.Operand(1).Const != nil || v.Op >= ssa.OpAnd) {
			return combine(v.Op, s.env.Flags(v), operand(0), operand(1), t)
		}
	}
	return b
}

// constantPhi bounds a phi of a few constants. Other operands may not have been numbered yet.
func constantPhi(phi *ssa.Value) bounds {
	b := anything(phi.Type)
	for i := range phi.NumOperands() {
		n, ok := phi.Operand(i).Int()
		switch {
		case !ok || i > 16:
			return anything(phi.Type)
		case i == 0:
			b = exactly(n, phi.Type)
		default:
			b = either(b, exactly(n, phi.Type))
		}
	}
	return b
}

// combine returns the bounds of a binary operation.
func combine(op ssa.Op, flags ssa.Flags, x, y bounds, t *ssa.Type) bounds {
	b, mask := anything(t), t.Mask()
	n, constant := y.umin, y.umin == y.umax
	shifts := constant && n < uint64(t.Bits)
	switch {
	case op == ssa.OpAnd:
		b.zero, b.one, b.umax = x.zero|y.zero, x.one&y.one, min(x.umax, y.umax)
	case op == ssa.OpOr:
		b.zero, b.one, b.umin = x.zero&y.zero, x.one|y.one, max(x.umin, y.umin)
	case op == ssa.OpXor:
		b.zero, b.one = x.zero&y.zero|x.one&y.one, x.zero&y.one|x.one&y.zero
	case op == ssa.OpShl && shifts:
		b.zero, b.one = (x.zero<<n|(1<<n-1))&mask, x.one<<n&mask
	case op == ssa.OpLShr && shifts:
		b.zero, b.one, b.umin, b.umax = x.zero>>n, x.one>>n, x.umin>>n, x.umax>>n
	case op == ssa.OpAShr && shifts:
		b.smin, b.smax = x.smin>>n, x.smax>>n
	case op == ssa.OpUDiv && constant && n != 0:
		b.umin, b.umax = x.umin/n, x.umax/n
	case op == ssa.OpURem && y.umax != 0:
		b.umax = min(x.umax, y.umax-1)
	case op == ssa.OpMul:
		b.zero = (1<<min(bits.TrailingZeros64(^x.zero)+bits.TrailingZeros64(^y.zero), 63) - 1) & mask
	case op == ssa.OpAdd && constant:
		b = plus(x, y, flags, t)
	case op == ssa.OpSub && constant:
		b = plus(x, exactly(-n&mask, t), 0, t)
	}
	return b.settled(t)
}

// plus bounds x + y for a constant y.
func plus(x, y bounds, flags ssa.Flags, t *ssa.Type) bounds {
	b, mask, n, k := anything(t), t.Mask(), y.umin, y.smin
	switch lo, hi := (x.umin+n)&mask, (x.umax+n)&mask; {
	case lo <= hi: // both ends wrap, or neither
		b.umin, b.umax = lo, hi
	case flags&ssa.FlagNUW != 0:
		b.umin = lo
	}
	switch lo, hi := ssa.SignExtend(uint64(x.smin+k), t.Bits), ssa.SignExtend(uint64(x.smax+k), t.Bits); {
	case lo <= hi:
		b.smin, b.smax = lo, hi
	case flags&ssa.FlagNSW != 0 && k > 0:
		b.smin = lo
	case flags&ssa.FlagNSW != 0:
		b.smax = hi
	}
	return b
}
