package instcombine

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

const (
	nuw   = ssa.FlagNUW
	nsw   = ssa.FlagNSW
	exact = ssa.FlagExact
)

func operands(v *ssa.Value) (x, y *ssa.Value) { return v.Operand(0), v.Operand(1) }

// withConst matches "op x, n" for an integer constant n, which may be a splat.
func withConst(v *ssa.Value, op ssa.Op) (x *ssa.Value, n uint64, ok bool) {
	if v.Op != op {
		return nil, 0, false
	}
	n, ok = v.Operand(1).LaneInt()
	return v.Operand(0), n, ok
}

// shiftOf matches a shift by a constant that is less than the width.
func shiftOf(v *ssa.Value, op ssa.Op) (x *ssa.Value, n uint64, ok bool) {
	x, n, ok = withConst(v, op)
	return x, n, ok && n < uint64(v.Type.Scalar().Bits)
}

// multipleOf matches x times a constant, written as a mul or a shl, and returns the flags that it has as a mul.
func multipleOf(v *ssa.Value) (x *ssa.Value, n uint64, flags ssa.Flags, ok bool) {
	if x, n, ok := shiftOf(v, ssa.OpShl); ok {
		if 1<<n == signBit(v.Type) {
			return x, 1 << n, v.Flags &^ nsw, true
		}
		return x, 1 << n, v.Flags, true
	}
	x, n, ok = withConst(v, ssa.OpMul)
	return x, n, v.Flags, ok
}

// notOf returns x if v is x with every bit flipped, or else nil.
func notOf(v *ssa.Value) *ssa.Value {
	if x, n, ok := withConst(v, ssa.OpXor); ok && n == maskOf(v) {
		return x
	}
	return nil
}

// negOf returns x if v is 0 - x, or else nil.
func negOf(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpSub && v.Operand(0).IsZero() {
		return v.Operand(1)
	}
	return nil
}

// flagOf returns the condition that v is the zext of, or else nil.
func flagOf(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpZExt && v.Operand(0).Type.IsBool() {
		return v.Operand(0)
	}
	return nil
}

// onlyUser returns the instruction that has v's one use, or nil.
func onlyUser(v *ssa.Value) *ssa.Value {
	if v.HasOneUse() {
		return v.AnyUser()
	}
	return nil
}

// common finds an operand that two binary operations share, and returns the other operand of each.
// side is where the first has it.
func common(a, b *ssa.Value) (shared, x, y *ssa.Value, side int) {
	for i := range 2 {
		for j := range 2 {
			if a.Operand(i) == b.Operand(j) && (i == j || a.Op.IsCommutative()) {
				return a.Operand(i), a.Operand(1 - i), b.Operand(1 - j), i
			}
		}
	}
	return nil, nil, nil, 0
}

func isThreeWay(v *ssa.Value) bool  { return v.Op == ssa.OpCall && v.Call.Intrinsic.IsThreeWay() }
func isExtension(v *ssa.Value) bool { return v.Op == ssa.OpZExt || v.Op == ssa.OpSExt }
func isLogic(op ssa.Op) bool        { return op == ssa.OpAnd || op == ssa.OpOr || op == ssa.OpXor }
func isShift(op ssa.Op) bool        { return op == ssa.OpShl || op == ssa.OpLShr || op == ssa.OpAShr }
func isSigned(pred ssa.Pred) bool   { return pred&ssa.PredSigned != 0 }
func isPowerOfTwo(n uint64) bool    { return bits.OnesCount64(n) == 1 }
func log2(n uint64) uint64          { return uint64(bits.TrailingZeros64(n)) }
func signBit(t *ssa.Type) uint64    { return 1 << (t.Scalar().Bits - 1) }

// maskOf has the bits of a value, or of each of its lanes, set.
func maskOf(v *ssa.Value) uint64 { return v.Type.Scalar().Mask() }

func signed(n uint64, t *ssa.Type) int64 { return ssa.SignExtend(n, t.Scalar().Bits) }

func isConst(v *ssa.Value, n uint64) bool {
	m, ok := v.LaneInt()
	return ok && m == n&maskOf(v)
}

// flagIf returns some flags if a condition holds.
func flagIf(holds bool, flags ssa.Flags) ssa.Flags {
	if holds {
		return flags
	}
	return 0
}

// keptByAdding returns the wrap flags that adding two constants does not break.
func keptByAdding(m, n uint64, t *ssa.Type) ssa.Flags {
	total := (m + n) & t.Scalar().Mask()
	return flagIf(total >= m, nuw) | flagIf(signed(total, t) > signed(m, t) == (signed(n, t) > 0), nsw)
}

// keptByMultiplying returns the wrap flags that multiplying two constants does not break.
func keptByMultiplying(m, n uint64, t *ssa.Type) ssa.Flags {
	high, low := bits.Mul64(m, n)
	return flagIf(high == 0 && low <= t.Scalar().Mask(), nuw) | flagIf(high == 0 && max(m, n, low) < signBit(t), nsw)
}

func (p *Pass) mayNarrow(from, to *ssa.Type) bool { return p.ed.Target().MayNarrow(from, to) }

func (p *Pass) known() *facts.Analysis {
	if p.facts == nil {
		p.facts = p.ed.Facts()
	}
	return p.facts
}

// rangeHere returns the range of v where [Pass.at] uses it, by the branches that lead there too.
func (p *Pass) rangeHere(v *ssa.Value) ranges.Range { return p.known().Range(p.at, v) }

func (p *Pass) isNonNegativeHere(v *ssa.Value) bool { return p.rangeHere(v).SMin >= 0 }
