// Package linear reads an integer or an address as a sum of multiples of other values.
//
//	%k = shl nsw i32 %i, 2                              4 * %i
//	%p = getelementptr {i32, i32}, ptr %a, i64 %j, i32 1    %a + 8 * %j + 4
//
// It knows what each operation is as a sum, and under which flag that survives an extension. How far to
// take a value apart is for its clients to choose: alias analysis, the prover, the recurrences and the peepholes.
package linear

import (
	"math"

	"github.com/llopt/llopt/llirext/ssa"
)

// View shows a function as a value numbering is about to rewrite it.
type View interface {
	// Leader returns a value that is equal to v and available wherever v is.
	Leader(v *ssa.Value) *ssa.Value
	// Flags returns the flags that a leader will keep.
	Flags(v *ssa.Value) ssa.Flags
}

// AsWritten is the view of a function as it stands.
type AsWritten struct{}

// Leader returns v.
func (AsWritten) Leader(v *ssa.Value) *ssa.Value { return v }

// Flags returns those of v.
func (AsWritten) Flags(v *ssa.Value) ssa.Flags { return v.Flags }

// Extension is how a value is brought to the width of a sum.
type Extension uint8

// The extensions. None is for a value that is as wide as the sum, or is truncated to it.
const (
	None Extension = iota
	Signed
	Unsigned
)

// ExtensionOf returns how a compare reads its operands.
func ExtensionOf(pred ssa.Pred) Extension {
	if pred&ssa.PredSigned != 0 {
		return Signed
	}
	return Unsigned
}

// Flag returns the flag under which an operation and the extension may change places.
func (e Extension) Flag() ssa.Flags {
	return [...]ssa.Flags{Signed: ssa.FlagNSW, Unsigned: ssa.FlagNUW}[e]
}

// Op returns the cast that widens so.
func (e Extension) Op() ssa.Op {
	if e == Signed {
		return ssa.OpSExt
	}
	return ssa.OpZExt
}

// Whole is the width of a sum of whole numbers, in which nothing wraps.
const Whole = math.MaxInt64

const noWrap = ssa.FlagNSW | ssa.FlagNUW

// Term is a multiple of a value.
type Term struct {
	Value  *ssa.Value
	Scale  int64
	Extend Extension
}

// TermOf returns a value as a term of a sum of some width.
func TermOf(v *ssa.Value, extend Extension, width int64) Term {
	if v.Type.Bits >= width {
		extend = None
	}
	return Term{v, 1, extend}
}

// Constant returns the term's value without its scale, in 64 bits, if that is a constant.
func (t Term) Constant() (int64, bool) {
	n, ok := t.Value.Int()
	if ok && t.Extend != Unsigned {
		return t.Value.Const.Signed(), true
	}
	return int64(n), ok
}

// Sum is what one operation computes: X + Y. The value of Y is nil if there is one term.
type Sum struct {
	X, Y Term
	// Flags says in which senses the operation is poison if it wraps. The sum is true if it has the one that it Needs.
	Flags, Needs ssa.Flags
}

// Holds reports whether the sum equals the extended operation, unless that is poison.
func (s *Sum) Holds() bool { return s.Flags&s.Needs == s.Needs }

// Open takes apart the scalar operation that computes v, as a term of a sum of some width. A constant that it adds comes last.
func Open(view View, v *ssa.Value, extend Extension, width int64) (s Sum, ok bool) {
	op, first, of := v.Op, 0, v
	if op == ssa.OpExtractValue && v.Indices[0] == 0 {
		if of = view.Leader(v.Operand(0)); of.Call == nil {
			return s, false
		}
		op, _, _ = of.Call.Intrinsic.Overflowing()
		first = 1
	}
	if v.Type.Kind != ssa.IntType || !isLinear[op] {
		return s, false
	}
	s.Flags, s.Needs = view.Flags(v), extend.Flag()
	x := view.Leader(of.Operand(first))
	if op.IsCast() {
		s.X = s.openCast(op, x, extend, width)
		return s, true
	}
	y := view.Leader(of.Operand(first + 1))
	if x.Const != nil && op.IsCommutative() {
		x, y = y, x
	}
	s.X, s.Y = Term{x, 1, extend}, Term{y, 1, extend}
	return s, s.openBinary(op, v.Type)
}

var isLinear = [256]bool{
	ssa.OpAdd: true, ssa.OpSub: true, ssa.OpMul: true, ssa.OpShl: true, ssa.OpOr: true, ssa.OpXor: true,
	ssa.OpSExt: true, ssa.OpZExt: true, ssa.OpTrunc: true,
}

func (s *Sum) openCast(op ssa.Op, x *ssa.Value, extend Extension, width int64) Term {
	switch {
	case op == ssa.OpTrunc:
		return TermOf(x, extend, width)
	case op == ssa.OpSExt:
		s.Flags = ssa.FlagNSW
		return TermOf(x, Signed, width)
	case s.Flags&ssa.FlagNNeg != 0: // it is the sext that it was made from, which other terms may still be
		s.Flags = noWrap
		return TermOf(x, Signed, width)
	}
	s.Flags = noWrap
	return TermOf(x, Unsigned, width)
}

func (s *Sum) openBinary(op ssa.Op, t *ssa.Type) bool {
	n, constant := s.Y.Value.Int()
	switch op {
	case ssa.OpSub:
		s.Y.Scale = -1
	case ssa.OpOr:
		disjoint := s.Flags&ssa.FlagDisjoint != 0
		s.Flags = noWrap
		return disjoint
	case ssa.OpXor: // ~x is -1 - x
		s.X.Scale, s.Flags = -1, noWrap
		return constant && n == t.Mask()
	case ssa.OpMul:
		s.X.Scale, s.Y = ssa.SignExtend(n, t.Bits), Term{}
		if s.X.Scale < 0 { // nuw speaks of another factor
			s.Flags &^= ssa.FlagNUW
		}
		return constant
	case ssa.OpShl:
		s.X.Scale, s.Y = 1<<(n%64), Term{}
		if s.X.Scale < 0 {
			s.Flags = 0
		}
		return constant && n < uint64(t.Bits)
	}
	return true
}

// Addend splits an integer into a value and a constant that one operation adds to it, which may be v and 0.
// flags says in which senses that addition does not wrap.
func Addend(view View, v *ssa.Value) (base *ssa.Value, n int64, flags ssa.Flags) {
	if v.Op != ssa.OpAdd && v.Op != ssa.OpSub && v.Op != ssa.OpOr {
		return v, 0, noWrap
	}
	s, ok := Open(view, v, None, v.Type.Bits)
	if ok {
		n, ok = s.Y.Constant()
	}
	switch {
	case !ok:
		return v, 0, noWrap
	case s.Y.Scale > 0:
		return s.X.Value, n, s.Flags
	}
	negated := ssa.SignExtend(uint64(-n), v.Type.Bits)
	if negated == n { // the least number is its own negation
		s.Flags = 0
	}
	return s.X.Value, negated, s.Flags & ssa.FlagNSW
}
