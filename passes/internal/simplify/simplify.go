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

	"github.com/llopt/llopt/llirext"
)

// Env is what is known at the place of the operation.
type Env interface {
	// Value returns the best value known to equal v here.
	Value(v *llirext.Value) *llirext.Value
	// Flags returns the flags that v, which Value returned, is sure to keep.
	Flags(v *llirext.Value) llirext.Flags
	// Relations appends the compares known to hold here that have v on the left.
	Relations(v *llirext.Value, to []Relation) []Relation
}

// Relation says that some value compares so with Other.
type Relation struct {
	Pred  llirext.Pred
	Other *llirext.Value
}

type nothingKnown struct{}

func (nothingKnown) Value(v *llirext.Value) *llirext.Value                { return v }
func (nothingKnown) Flags(v *llirext.Value) llirext.Flags                 { return v.Flags }
func (nothingKnown) Relations(_ *llirext.Value, to []Relation) []Relation { return to }

// Expr is an operation that need not be an instruction of the function.
type Expr struct {
	Op      llirext.Op
	Pred    llirext.Pred
	Flags   llirext.Flags
	Type    *llirext.Type
	Indices []uint64
	// Inst is the instruction, or one like it. It is needed for a getelementptr or a call.
	Inst *llirext.Value
	Args []*llirext.Value
}

// Like returns the operation of an instruction, on other operands.
func Like(v *llirext.Value, args []*llirext.Value) Expr {
	return Expr{v.Op, v.Pred, v.Flags, v.Type, v.Indices, v, args}
}

// Simplifier works on one function.
type Simplifier struct {
	f         *llirext.Func
	env       Env
	relations []Relation
	x, y, z   big.Int
}

// Reset points the simplifier at a function. env may be nil.
func (s *Simplifier) Reset(f *llirext.Func, env Env) {
	if s.f, s.env = f, env; env == nil {
		s.env = nothingKnown{}
	}
}

// operand returns operand i of v as it is known here.
func (s *Simplifier) operand(v *llirext.Value, i int) *llirext.Value {
	return s.env.Value(v.Operand(i))
}

// Simplify returns a value that may replace e, or nil.
func (s *Simplifier) Simplify(e *Expr) *llirext.Value {
	// With typed pointers, an operand need not have the very type that its use states.
	if v := s.simplify(e); v != nil && v.Type == e.Type {
		return v
	}
	return nil
}

func (s *Simplifier) simplify(e *Expr) *llirext.Value {
	if e.Op.IsBinary() || e.Op.IsCast() || e.Op == llirext.OpFNeg {
		if v := s.fold(e); v != nil {
			return v
		}
	}
	switch op := e.Op; {
	case op == llirext.OpICmp:
		return s.compare(e.Pred, e.Args[0], e.Args[1], e.Type)
	case op == llirext.OpFCmp:
		return s.floatCompare(e)
	case op.IsCast():
		return s.cast(e)
	case op.IsFloating():
		return s.floatArithmetic(e)
	case op.IsBinary():
		return s.arithmetic(e)
	case op == llirext.OpGEP:
		return s.address(e)
	case op == llirext.OpSelect:
		return s.choice(e.Args[0], e.Args[1], e.Args[2])
	case op == llirext.OpFreeze:
		return s.freeze(e.Args[0])
	case op == llirext.OpCall:
		return s.intrinsic(e)
	}
	return s.member(e)
}

func (s *Simplifier) cast(e *Expr) *llirext.Value {
	x := e.Args[0]
	if x.Type == e.Type {
		return x
	}
	if !x.Op.IsCast() {
		return nil
	}
	inner := s.operand(x, 0)
	if inner.Type != e.Type {
		return nil
	}
	undone := false
	switch from := x.Op; e.Op {
	case llirext.OpTrunc:
		undone = from == llirext.OpZExt || from == llirext.OpSExt
	case llirext.OpBitCast:
		undone = from == llirext.OpBitCast && x.Type.Scalar().Kind != llirext.OtherType && e.Type.Scalar().Kind != llirext.OtherType
	case llirext.OpPtrToInt: // the other way round would lose what the pointer may access
		undone = from == llirext.OpIntToPtr && x.Type.Bits >= e.Type.Bits && e.Type.Bits > 0 && !s.f.Module.Layout.NonIntegral(x.Type)
	case llirext.OpZExt:
		undone = from == llirext.OpTrunc && (s.env.Flags(x)&llirext.NUW != 0 || e.Type.IsInt() && s.bounds(inner, 0).umax <= x.Type.Mask())
	case llirext.OpSExt:
		undone = from == llirext.OpTrunc && s.env.Flags(x)&llirext.NSW != 0
	}
	if undone {
		return inner
	}
	return nil
}

func (s *Simplifier) address(e *Expr) *llirext.Value {
	base, moves := e.Args[0], false
	for _, index := range e.Args[1:] {
		moves = moves || !index.IsZero()
	}
	switch {
	case base.IsConst(llirext.ConstPoison):
		return s.f.Poison(e.Type)
	case !moves && base.Type == e.Type:
		return base
	case base.Const != nil:
		return s.f.ConstantGEP(e.Inst, e.Flags, e.Args)
	}
	return nil
}

func (s *Simplifier) choice(cond, yes, no *llirext.Value) *llirext.Value {
	isTrue := func(v *llirext.Value) bool { return isAllOnes(v) || v == cond }
	switch {
	case yes == no, isAllOnes(cond), no.IsConst(llirext.ConstPoison), no.IsConst(llirext.ConstUndef) && s.NeverPoison(yes):
		return yes
	case cond.IsZero(), cond.IsConst(llirext.ConstUndef), cond.IsConst(llirext.ConstPoison),
		yes.IsConst(llirext.ConstPoison), yes.IsConst(llirext.ConstUndef) && s.NeverPoison(no):
		return no
	case yes.Type == cond.Type && isTrue(yes) && (no.IsZero() || no == cond):
		return cond
	case yes.Op == llirext.OpSelect && s.operand(yes, 0) == cond && s.operand(yes, 1) == no:
		return no
	case no.Op == llirext.OpSelect && s.operand(no, 0) == cond && s.operand(no, 2) == yes:
		return yes
	case cond.Op != llirext.OpICmp || yes.Type.Kind != llirext.IntType:
		return nil
	}
	// Choosing between the two sides of an equality is no choice.
	x, y := s.operand(cond, 0), s.operand(cond, 1)
	switch {
	case (x != yes || y != no) && (x != no || y != yes):
	case cond.Pred == llirext.EQ:
		return no
	case cond.Pred == llirext.NE:
		return yes
	}
	return nil
}

func (s *Simplifier) freeze(x *llirext.Value) *llirext.Value {
	switch {
	case s.NeverPoison(x):
		return x
	case (x.IsConst(llirext.ConstUndef) || x.IsConst(llirext.ConstPoison)) && x.Type.IsInt():
		return s.f.Zero(x.Type)
	}
	return nil
}

// NeverPoison reports whether v is sure to be neither poison nor undef, in any part.
func (s *Simplifier) NeverPoison(v *llirext.Value) bool {
	switch v.Op {
	case llirext.OpConst:
		return !v.Const.Undefined
	case llirext.OpParam:
		return s.f.ParamAttrs(v).Has(llirext.NoUndef)
	case llirext.OpFreeze, llirext.OpAlloca:
		return true
	case llirext.OpLoad:
		return v.Has(llirext.MDNoUndef)
	}
	return v.Call != nil && !v.IsRepeatable() && v.Call.Result.Has(llirext.NoUndef) // a merge may drop it from the others
}
