package simplify

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// Bounds is what is known about an integer of at most 64 bits, unless it is poison.
type Bounds struct {
	Zero, One  uint64 // the bits known to be so
	UMin, UMax uint64
	SMin, SMax int64
}

func anything(t *ssa.Type) Bounds {
	top := int64(t.Mask() >> 1)
	return Bounds{UMax: t.Mask(), SMin: -top - 1, SMax: top}
}

func exactly(n uint64, t *ssa.Type) Bounds {
	signed := ssa.SignExtend(n, t.Bits)
	return Bounds{^n & t.Mask(), n, n, n, signed, signed}
}

// either returns what holds for a value that is a or b.
func either(a, b Bounds) Bounds {
	return Bounds{a.Zero & b.Zero, a.One & b.One, min(a.UMin, b.UMin), max(a.UMax, b.UMax), min(a.SMin, b.SMin), max(a.SMax, b.SMax)}
}

// settled lets the bits and the two ranges tighten each other. Contradictions, which only
// code that never runs can have, give way to knowing nothing.
func (b Bounds) settled(t *ssa.Type) Bounds {
	mask := t.Mask()
	b.UMin, b.UMax = max(b.UMin, b.One), min(b.UMax, ^b.Zero&mask)
	if b.SMin >= 0 || b.SMax < 0 {
		b.UMin, b.UMax = max(b.UMin, uint64(b.SMin)&mask), min(b.UMax, uint64(b.SMax)&mask)
	}
	if lo, hi := ssa.SignExtend(b.UMin, t.Bits), ssa.SignExtend(b.UMax, t.Bits); (lo < 0) == (hi < 0) {
		b.SMin, b.SMax = max(b.SMin, lo), min(b.SMax, hi)
	}
	same := mask &^ (1<<bits.Len64(b.UMin^b.UMax) - 1) // the leading bits that the whole range shares
	b.Zero, b.One = b.Zero|same&^b.UMin, b.One|same&b.UMin
	if b.UMin > b.UMax || b.SMin > b.SMax || b.Zero&b.One != 0 {
		return anything(t)
	}
	return b
}

// maxDepth bounds how many operations are looked through.
const maxDepth = 3

// Bounds returns what is known about an integer of at most 64 bits.
func (s *Simplifier) Bounds(v *ssa.Value) Bounds { return s.bounds(v, 0) }

func (s *Simplifier) bounds(v *ssa.Value, depth int) Bounds {
	if n, ok := v.Int(); ok {
		return exactly(n, v.Type)
	}
	all := anything(v.Type)
	b := all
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
	if b == all {
		return b
	}
	return b.settled(v.Type)
}

// given narrows b by a compare with another value.
func (b Bounds) given(pred ssa.Pred, other Bounds) Bounds {
	strict := uint64(^pred & ssa.PredEQ)
	signed := pred&ssa.PredSigned != 0
	switch {
	case pred == ssa.PredNE && other.UMin == other.UMax:
		if b.UMin < b.UMax && b.UMin == other.UMin {
			b.UMin++
		} else if b.UMin < b.UMax && b.UMax == other.UMin {
			b.UMax--
		}
		if b.SMin < b.SMax && b.SMin == other.SMin {
			b.SMin++
		} else if b.SMin < b.SMax && b.SMax == other.SMin {
			b.SMax--
		}
	case pred&ssa.PredNE == ssa.PredLT && signed:
		b.SMax = min(b.SMax, other.SMax-int64(strict))
	case pred&ssa.PredNE == ssa.PredLT:
		b.UMax = min(b.UMax, other.UMax-strict)
	case pred&ssa.PredNE == ssa.PredGT && signed:
		b.SMin = max(b.SMin, other.SMin+int64(strict))
	case pred&ssa.PredNE == ssa.PredGT:
		b.UMin = max(b.UMin, other.UMin+strict)
	}
	return b
}

// computed returns what follows from the operation that makes v.
func (s *Simplifier) computed(v *ssa.Value, depth int) Bounds {
	t := v.Type
	b := anything(t)
	operand := func(i int) Bounds { return s.bounds(s.operand(v, i), depth) }
	switch v.Op {
	case ssa.OpZExt:
		from := operand(0)
		b.Zero, b.One, b.UMin, b.UMax = from.Zero|t.Mask()&^v.Operand(0).Type.Mask(), from.One, from.UMin, from.UMax
	case ssa.OpSExt:
		from := operand(0)
		b.Zero, b.One, b.SMin, b.SMax = from.Zero, from.One, from.SMin, from.SMax
	case ssa.OpTrunc:
		if v.Operand(0).Type.IsInt() {
			from := operand(0)
			b.Zero, b.One = from.Zero&t.Mask(), from.One&t.Mask()
			if from.UMax <= t.Mask() {
				b.UMin, b.UMax = from.UMin, from.UMax
			}
		}
	case ssa.OpPtrToInt:
		if slot := s.operand(v, 0); slot.Op == ssa.OpAlloca && slot.Type.AddrSpace == 0 && slot.StatesAlign() {
			b.Zero = uint64(slot.Align()-1) & t.Mask()
		}
	case ssa.OpSelect:
		return either(operand(1), operand(2))
	case ssa.OpPhi:
		if s.Thorough {
			return s.merged(v, depth)
		}
		return constantPhi(v)
	case ssa.OpLoad:
		if v.Has(ssa.MDRange) && (s.Thorough || v.Has(ssa.MDNoUndef)) { // without !noundef, a merge may drop the range
			claim := s.f.Attachment(v, ssa.MDRange)
			lo, _ := claim.Int(0)
			if hi, ok := claim.Int(1); ok && claim.Len() == 2 {
				return halfOpen(lo, hi, t)
			}
		}
	case ssa.OpParam:
		return promised(s.f.Written.Param(v.ParamIndex()), t)
	case ssa.OpCall:
		return s.called(v, depth)
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return combine(v.Op, 0, operand(0), operand(1), t)
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem, ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		if v.Operand(1).Const != nil || s.Thorough {
			return combine(v.Op, s.env.Flags(v), operand(0), operand(1), t)
		}
	}
	return b
}

// halfOpen bounds the numbers from lo up to but not including hi, which may wrap round.
func halfOpen(lo, hi int64, t *ssa.Type) Bounds {
	b, first, last := anything(t), exactly(uint64(lo)&t.Mask(), t), exactly(uint64(hi-1)&t.Mask(), t)
	if first.UMin <= last.UMin {
		b.UMin, b.UMax = first.UMin, last.UMin
	}
	if first.SMin <= last.SMin {
		b.SMin, b.SMax = first.SMin, last.SMin
	}
	return b
}

// promised returns the bounds that an attribute such as range(i8 0, 3) states.
func promised(attrs *ssa.AttrSet, t *ssa.Type) Bounds {
	claim, ok := attrs.Find("range")
	if !ok {
		return anything(t)
	}
	_, limits, _ := strings.Cut(claim.Value, " ")
	from, to, _ := strings.Cut(limits, ",")
	lo, errLo := strconv.ParseInt(strings.TrimSpace(from), 10, 64)
	hi, errHi := strconv.ParseInt(strings.TrimSpace(to), 10, 64)
	if errLo != nil || errHi != nil {
		return anything(t)
	}
	return halfOpen(lo, hi, t)
}

// called bounds the result of a call.
func (s *Simplifier) called(v *ssa.Value, depth int) Bounds {
	b := anything(v.Type)
	id := v.Call.Intrinsic
	if wins, ok := id.Extreme(); ok {
		x, y := s.bounds(s.operand(v, 1), depth), s.bounds(s.operand(v, 2), depth)
		return either(x, y).given(wins|ssa.PredEQ, x).given(wins|ssa.PredEQ, y)
	}
	switch id {
	case ssa.IntrinsicCtPop, ssa.IntrinsicCtLZ, ssa.IntrinsicCtTZ:
		b.UMax = uint64(v.Type.Bits)
	case ssa.IntrinsicAbs:
		b.UMax = uint64(b.SMax) + 1
		if v.Call.NumArgs == 2 && isOne(v.Operand(2)) {
			b.SMin = 0
		}
	case ssa.IntrinsicSCmp, ssa.IntrinsicUCmp:
		b.SMin, b.SMax = -1, 1
	case ssa.NotIntrinsic:
		if s.Thorough || !v.IsRepeatable() { // a merge may drop the range
			return promised(v.Call.Site.Attrs.Result, v.Type)
		}
	}
	return b
}

// merged bounds a phi by its operands, as they are written. A counter that cannot wrap stays on one side of its start.
func (s *Simplifier) merged(phi *ssa.Value, depth int) Bounds {
	const mostInputs = 4
	all := anything(phi.Type)
	if phi.NumOperands() > mostInputs {
		return constantPhi(phi)
	}
	if phi.NumOperands() > 2 {
		depth = max(depth, maxDepth)
	}
	// An operand may be of an earlier round of a loop, of which what is known here says nothing.
	env := s.env
	s.env = nothingKnown{}
	defer func() { s.env = env }()
	b, started, rises := all, false, false
	for i := range phi.NumOperands() {
		x := phi.Operand(i)
		step := s.without(x, ssa.OpAdd, phi)
		if x == phi || step != nil && x.Flags&ssa.FlagNSW != 0 && s.bounds(step, depth).SMin >= 0 {
			rises = true
			continue
		}
		input := s.bounds(x, depth)
		if input == all {
			return all
		}
		if started {
			input = either(b, input)
		}
		b, started = input, true
	}
	if rises {
		all.SMin = b.SMin
		return all
	}
	return b
}

// constantPhi bounds a phi of a few constants. Other operands may not have been numbered yet.
func constantPhi(phi *ssa.Value) Bounds {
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
func combine(op ssa.Op, flags ssa.Flags, x, y Bounds, t *ssa.Type) Bounds {
	b, mask := anything(t), t.Mask()
	n, constant := y.UMin, y.UMin == y.UMax
	shifts := constant && n < uint64(t.Bits)
	switch {
	case op == ssa.OpAnd:
		b.Zero, b.One, b.UMax = x.Zero|y.Zero, x.One&y.One, min(x.UMax, y.UMax)
	case op == ssa.OpOr:
		b.Zero, b.One, b.UMin = x.Zero&y.Zero, x.One|y.One, max(x.UMin, y.UMin)
	case op == ssa.OpXor:
		b.Zero, b.One = x.Zero&y.Zero|x.One&y.One, x.Zero&y.One|x.One&y.Zero
	case op == ssa.OpShl && shifts:
		b.Zero, b.One = (x.Zero<<n|(1<<n-1))&mask, x.One<<n&mask
		if flags&ssa.FlagNSW != 0 && x.SMin >= 0 {
			b.SMin = 0
		}
	case op == ssa.OpLShr && shifts:
		b.Zero, b.One, b.UMin, b.UMax = x.Zero>>n, x.One>>n, x.UMin>>n, x.UMax>>n
	case op == ssa.OpAShr && shifts:
		b.SMin, b.SMax = x.SMin>>n, x.SMax>>n
	case op == ssa.OpUDiv && constant && n != 0:
		b.UMin, b.UMax = x.UMin/n, x.UMax/n
	case op == ssa.OpLShr, op == ssa.OpUDiv:
		b.UMax = x.UMax
	case op == ssa.OpSDiv && constant && y.SMin > 0:
		b.SMin, b.SMax = x.SMin/y.SMin, x.SMax/y.SMin
	case op == ssa.OpSRem && y.SMin > 0:
		b.SMin, b.SMax = min(max(x.SMin, 1-y.SMax), 0), max(min(x.SMax, y.SMax-1), 0)
	case op == ssa.OpURem && y.UMax != 0:
		b.UMax = min(x.UMax, y.UMax-1)
	case op == ssa.OpMul:
		b = times(x, y, flags, t)
	case op == ssa.OpAdd:
		b = plus(x, y, flags, t)
	case op == ssa.OpSub:
		b = minus(x, y, flags, t)
	}
	return b.settled(t)
}

// lowZeros returns the low bits that are known to be zero, with no other bit below them.
func (b Bounds) lowZeros() uint64 { return b.Zero &^ (b.Zero + 1) }

// span bounds a result that lies between lo and lo plus two widths, both as unsigned and as signed, unless that wraps.
func span(ulo uint64, slo int64, x, y Bounds, t *ssa.Type) Bounds {
	b, mask := anything(t), t.Mask()
	b.Zero = x.lowZeros() & y.lowZeros()
	ulo, slo = ulo&mask, ssa.SignExtend(uint64(slo), t.Bits)
	width, carry := bits.Add64(x.UMax-x.UMin, y.UMax-y.UMin, 0)
	if carry == 0 && width <= mask-ulo {
		b.UMin, b.UMax = ulo, ulo+width
	}
	width, carry = bits.Add64(uint64(x.SMax-x.SMin), uint64(y.SMax-y.SMin), 0)
	if carry == 0 && width <= uint64(b.SMax-slo) {
		b.SMin, b.SMax = slo, slo+int64(width)
	}
	return b
}

// plus bounds x + y.
func plus(x, y Bounds, flags ssa.Flags, t *ssa.Type) Bounds {
	b := span(x.UMin+y.UMin, x.SMin+y.SMin, x, y, t)
	if flags&ssa.FlagNUW != 0 && x.UMin <= t.Mask()-y.UMin {
		b.UMin = max(b.UMin, x.UMin+y.UMin)
	}
	if flags&ssa.FlagNSW == 0 {
		return b
	}
	if least, ok := signedSum(x.SMin, y.SMin, t); ok {
		b.SMin = max(b.SMin, least)
	}
	if most, ok := signedSum(x.SMax, y.SMax, t); ok {
		b.SMax = min(b.SMax, most)
	}
	return b
}

// signedSum returns m + n, if a type holds it.
func signedSum(m, n int64, t *ssa.Type) (int64, bool) {
	sum := ssa.SignExtend(uint64(m+n), t.Bits)
	return sum, sum > m == (n > 0)
}

// minus bounds x - y.
func minus(x, y Bounds, flags ssa.Flags, t *ssa.Type) Bounds {
	b := span(x.UMin-y.UMax, x.SMin-y.SMax, x, y, t)
	if flags&ssa.FlagNUW != 0 {
		b.UMax = min(b.UMax, x.UMax)
	}
	return b
}

// times bounds x * y.
func times(x, y Bounds, flags ssa.Flags, t *ssa.Type) Bounds {
	b := anything(t)
	b.Zero = (1<<min(bits.TrailingZeros64(^x.Zero)+bits.TrailingZeros64(^y.Zero), 63) - 1) & t.Mask()
	if high, low := bits.Mul64(x.UMax, y.UMax); high == 0 && low <= t.Mask() {
		b.UMin, b.UMax = x.UMin*y.UMin, low
	}
	if flags&ssa.FlagNSW != 0 && x.SMin >= 0 && y.SMin >= 0 {
		b.SMin = 0
	}
	return b
}
