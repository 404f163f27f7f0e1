// Package simplify finds, for an operation, a constant or an existing value that may replace it.
//
//	%b = add i32 %a, %y
//	%c = sub i32 %b, %y     ; is %a
//
// It never makes an instruction. A result is a constant, an operand, or a value that an
// operand is computed from, so it is available wherever the operation is. A result may be
// more defined than the operation, never less: undef may become a number, but not poison.
package simplify

import (
	"math/big"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
)

// Expr is an operation that need not be an instruction of the function.
type Expr struct {
	Op      ssa.Op
	Pred    ssa.Pred
	Flags   ssa.Flags
	Type    *ssa.Type
	Indices []uint64
	// Inst is the instruction, or one like it. It is needed for a getelementptr or a call.
	Inst *ssa.Value
	Args []*ssa.Value
}

// Like returns the operation of an instruction, on other operands.
func Like(v *ssa.Value, args []*ssa.Value) Expr {
	return Expr{v.Op, v.Pred, v.Flags, v.Type, v.Indices, v, args}
}

// Simplifier works on one function, which [Simplifier.Reset] sets, with what is known at the place of the operation.
type Simplifier struct {
	facts.Comparer

	args    []*ssa.Value
	lanes   []Lane
	x, y, z big.Int
}

// Takes reports whether an instruction is one that the simplifier takes.
func Takes(v *ssa.Value) bool {
	return v.Op.IsPure() || v.Op == ssa.OpCall && v.Call.Intrinsic.IsArithmetic() && !v.Call.Fixed && !v.HasEffect()
}

// Instruction returns a value that may replace an instruction as it stands, or nil.
func (s *Simplifier) Instruction(v *ssa.Value) *ssa.Value {
	if !Takes(v) {
		return nil
	}
	s.args = s.args[:0]
	for i := range v.NumOperands() {
		s.args = append(s.args, s.Operand(v, i))
	}
	e := Like(v, s.args)
	return s.Simplify(&e)
}

// Simplify returns a value that may replace e, or nil.
func (s *Simplifier) Simplify(e *Expr) *ssa.Value {
	// With typed pointers, an operand need not have the very type that its use states.
	if v := s.simplify(e); v != nil && v.Type == e.Type {
		return v
	}
	return nil
}

func (s *Simplifier) simplify(e *Expr) *ssa.Value {
	if e.Op.IsBinary() || e.Op.IsCast() || e.Op == ssa.OpFNeg {
		if v := s.fold(e); v != nil {
			return v
		}
	}
	op := e.Op
	switch {
	case op == ssa.OpICmp:
		return s.compare(e.Pred, e.Args[0], e.Args[1], e.Type)
	case op == ssa.OpFCmp:
		return s.floatCompare(e)
	case op.IsCast():
		return s.cast(e)
	case op.IsFloating():
		return s.floatArithmetic(e)
	case op.IsBinary():
		return s.arithmetic(e)
	case op == ssa.OpGEP:
		return s.address(e)
	case op == ssa.OpSelect:
		return s.choice(e.Args[0], e.Args[1], e.Args[2])
	case op == ssa.OpFreeze:
		return s.freeze(e.Args[0])
	case op == ssa.OpCall:
		return s.intrinsic(e)
	}
	return s.member(e)
}

func (s *Simplifier) cast(e *Expr) *ssa.Value {
	x := e.Args[0]
	if x.Type == e.Type {
		return x
	}
	if e.Op == ssa.OpTrunc && x.Type.IsInt() && (s.Thorough || e.Type.IsBool()) {
		if b := s.OperandRange(x); e.Type.Mask()&^(b.Zero|b.One) == 0 {
			return s.F.Number(e.Type, b.One)
		}
	}
	if e.Op == ssa.OpPtrToInt && (x.Op == ssa.OpGEP || x.Const != nil) {
		return s.addressFromNull(x, e.Type)
	}
	if !x.Op.IsCast() {
		return nil
	}
	inner := s.Operand(x, 0)
	if inner.Type != e.Type {
		return nil
	}
	undone := false
	from := x.Op
	switch e.Op {
	case ssa.OpTrunc:
		undone = from == ssa.OpZExt || from == ssa.OpSExt
	case ssa.OpBitCast:
		undone = from == ssa.OpBitCast && x.Type.Scalar().Kind != ssa.OtherType && e.Type.Scalar().Kind != ssa.OtherType
	case ssa.OpPtrToInt: // the other way round would lose what the pointer may access
		undone = from == ssa.OpIntToPtr && x.Type.Bits >= e.Type.Bits && e.Type.Bits > 0 && !s.F.Module.Layout.NonIntegral(x.Type)
	case ssa.OpZExt:
		undone = from == ssa.OpTrunc && (s.Env.Flags(x)&ssa.FlagNUW != 0 || e.Type.IsInt() && s.Range(inner).UMax <= x.Type.Mask())
	case ssa.OpSExt:
		undone = from == ssa.OpTrunc && s.Env.Flags(x)&ssa.FlagNSW != 0
	}
	if undone {
		return inner
	}
	return nil
}

func (s *Simplifier) address(e *Expr) *ssa.Value {
	base, moves := e.Args[0], false
	for _, index := range e.Args[1:] {
		moves = moves || !index.IsZero()
	}
	switch {
	case base.IsConst(ssa.ConstPoison):
		return s.F.Poison(e.Type)
	case !moves && base.Type == e.Type:
		return base
	case base.Const != nil:
		return s.F.ConstantGEP(e.Inst, e.Flags, e.Args)
	}
	return nil
}

func (s *Simplifier) choice(cond, yes, no *ssa.Value) *ssa.Value {
	isTrue := func(v *ssa.Value) bool { return isAllOnes(v) || v == cond }
	switch {
	case yes == no, isAllOnes(cond), no.IsConst(ssa.ConstPoison), no.IsConst(ssa.ConstUndef) && poison.Never(s.F, yes):
		return yes
	case cond.IsZero(), cond.IsConst(ssa.ConstUndef), cond.IsConst(ssa.ConstPoison),
		yes.IsConst(ssa.ConstPoison), yes.IsConst(ssa.ConstUndef) && poison.Never(s.F, no):
		return no
	case cond.Const != nil:
		return s.blend(cond, yes, no)
	case yes.Type == cond.Type && isTrue(yes) && (no.IsZero() || no == cond):
		return cond
	case yes.Op == ssa.OpSelect && s.Operand(yes, 0) == cond && s.Operand(yes, 1) == no:
		return no
	case no.Op == ssa.OpSelect && s.Operand(no, 0) == cond && s.Operand(no, 2) == yes:
		return yes
	case cond.Op != ssa.OpICmp || !cond.Pred.IsEquality():
		return nil
	}
	// Choosing between the two sides of an equality is no choice.
	equal, unequal := yes, no
	if cond.Pred == ssa.PredNE {
		equal, unequal = no, yes
	}
	x, y := s.Operand(cond, 0), s.Operand(cond, 1)
	isSides := x == yes && y == no || x == no && y == yes
	// Equal pointers may differ in what they can reach, but null reaches nothing.
	isNull := equal.Type.Kind == ssa.PointerType && equal.IsZero() && s.F.ReservesNull(equal.Type)
	if isSides && (yes.Type.Kind == ssa.IntType || isNull) {
		return unequal
	}
	return nil
}

func (s *Simplifier) freeze(x *ssa.Value) *ssa.Value {
	switch {
	case poison.Never(s.F, x):
		return x
	case (x.IsConst(ssa.ConstUndef) || x.IsConst(ssa.ConstPoison)) && x.Type.IsInt():
		return s.F.Zero(x.Type)
	}
	return nil
}
