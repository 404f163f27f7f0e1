package widen

import (
	"math"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Regrouping is an operation whose operands may be combined in any order.
type Regrouping struct {
	// op is a binary operation, or a call of the intrinsic, or a select that takes its first operand if that wins a compare.
	op        ssa.Op
	intrinsic string
	wins      ssa.Pred
}

// RegroupingOf returns the operation by which an instruction adds to a total. A subtraction adds the negation, and fmuladd a product.
func RegroupingOf(v *ssa.Value) (kind Regrouping, ok bool) {
	mayRegroup := v.Flags&ssa.FlagReassoc != 0
	switch v.Op {
	case ssa.OpAdd, ssa.OpSub:
		return Regrouping{op: ssa.OpAdd}, true
	case ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return Regrouping{op: v.Op}, true
	case ssa.OpFAdd, ssa.OpFSub:
		return Regrouping{op: ssa.OpFAdd}, mayRegroup
	case ssa.OpFMul:
		return Regrouping{op: v.Op}, mayRegroup
	case ssa.OpSelect:
		return selectedExtreme(v)
	}
	switch name := v.IntrinsicName(); name {
	case "fmuladd":
		return Regrouping{op: ssa.OpFAdd}, mayRegroup
	case "smin", "smax", "umin", "umax", "minimum", "maximum":
		return Regrouping{op: ssa.OpCall, intrinsic: name}, true
	case "minnum", "maxnum":
		return Regrouping{op: ssa.OpCall, intrinsic: name}, v.Flags&totallyOrdered == totallyOrdered
	}
	return kind, false
}

// totallyOrdered rules out NaN and signed zeros, for which it matters which of two is looked at first.
const totallyOrdered = ssa.FlagNNaN | ssa.FlagNSZ

// selectedExtreme recognizes x > y ? x : y and its kin.
func selectedExtreme(v *ssa.Value) (kind Regrouping, ok bool) {
	cond := v.Operand(0)
	switch {
	case cond.Op == ssa.OpICmp:
		kind = Regrouping{op: ssa.OpSelect, wins: cond.Pred &^ ssa.PredEQ}
	case cond.Op == ssa.OpFCmp && (v.Flags|cond.Flags)&totallyOrdered == totallyOrdered:
		kind = Regrouping{op: ssa.OpSelect, wins: cond.Pred & ssa.PredNE}
	default:
		return kind, false
	}
	x, y := cond.Operand(0), cond.Operand(1)
	if x == v.Operand(2) {
		x, y, kind.wins = y, x, kind.wins.Swapped()
	}
	order := kind.wins & ssa.PredNE
	return kind, x == v.Operand(1) && y == v.Operand(2) && (order == ssa.PredGT || order == ssa.PredLT)
}

// Combine joins two totals, or two vectors of them, with the fast-math flags of an instruction.
func (b Builder) Combine(kind Regrouping, like, x, y *ssa.Value) *ssa.Value {
	flags := like.Flags & ssa.FlagFastMath
	switch kind.op {
	case ssa.OpCall:
		return b.Like(like, flags, x.Type, nil, x, y)
	case ssa.OpSelect:
		return b.Select(b.Compare(kind.wins, x, y), x, y)
	}
	return b.Binary(kind.op, flags, x, y)
}

// Spread returns a vector whose lanes combine to a total.
func (b Builder) Spread(kind Regrouping, total *ssa.Value, lanes int) *ssa.Value {
	t, neutral := total.Type, total // an idempotent operation may have the total in every lane
	switch kind.op {
	case ssa.OpAdd, ssa.OpXor:
		neutral = b.f.Zero(t)
	case ssa.OpMul:
		neutral = b.f.Number(t, 1)
	case ssa.OpFAdd:
		neutral = b.f.Number(t, 1<<(t.Bits-1)) // -0.0
	case ssa.OpFMul:
		neutral = b.f.Number(t, math.Float64bits(1))
		if t.Bits == 32 {
			neutral = b.f.Number(t, uint64(math.Float32bits(1)))
		}
	}
	all := slices.Repeat([]*ssa.Value{neutral}, lanes)
	all[0] = total
	return b.Gather(all)
}
