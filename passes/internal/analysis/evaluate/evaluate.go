// Package evaluate says what folds if some values are known: the arguments of a call, the counters in one trip
// round a loop, or the phis along a path. It changes no function, but may make constants in one.
package evaluate

import (
	"cmp"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// Known is what a value is: another, which may be a constant or itself, plus some number.
type Known struct {
	Base   *ssa.Value
	Offset int64
	// MayWrap is set if the sum may have wrapped, or a pointer may have left the object of its base.
	MayWrap bool
	// Refined is set if the value may be poison where this is not. So a freeze of the two may differ.
	Refined bool
}

// Evaluator is a partial evaluator. It reuses its memory.
type Evaluator struct {
	// Symbolic also follows constants that are added to values, and decides compares of two such sums.
	Symbolic bool

	// body is the function that is evaluated, and owner the one in which constants are made.
	owner, body *ssa.Func
	outside     ranges.Env
	simplifier  simplify.Simplifier
	serial      uint32
	values      []binding // by the ID of a value of the body
}

type binding struct {
	serial uint32
	Known
}

// Start turns to the body of a function, of which nothing is known but what outside says, which may be nil.
// Constants are made in owner. If that is another function, the body is only read, and only constants may be bound.
func (e *Evaluator) Start(owner, body *ssa.Func, outside ranges.Env) {
	if outside == nil {
		outside = ranges.NothingKnown{}
	}
	e.owner, e.body, e.outside, e.values = owner, body, outside, slab.Extended(e.values, body.NumValues())
	e.simplifier.Reset(owner, (*env)(e))
	e.Forget()
}

// Forget drops all that was bound or worked out.
func (e *Evaluator) Forget() { e.serial++ }

// IsBound reports whether v was bound or executed since the evaluator last forgot.
func (e *Evaluator) IsBound(v *ssa.Value) bool {
	return v.Const == nil && int(v.ID) < len(e.values) && e.values[v.ID].serial == e.serial
}

// Bind says what a value of the body is.
func (e *Evaluator) Bind(v *ssa.Value, k Known) {
	if int(v.ID) >= len(e.values) {
		e.values = slab.Extended(e.values, e.body.NumValues())
	}
	e.values[v.ID] = binding{e.serial, k}
}

// Lookup returns what a value of the body is.
func (e *Evaluator) Lookup(v *ssa.Value) Known {
	switch {
	case e.IsBound(v):
		return e.values[v.ID].Known
	case v.Const != nil && e.owner != e.body:
		return Known{Base: e.owner.Const(v.Const)}
	case e.Symbolic && v.Type.Kind == ssa.PointerType:
		if s := linear.Strip(linear.AsWritten{}, v); s.Base.Const == nil {
			return Known{s.Base, s.Offset, !s.InBounds, s.Base != v}
		}
	case e.Symbolic && v.Type.IsInt():
		if base, n, _ := linear.Addend(linear.AsWritten{}, v); base != v && base.Const == nil {
			return Known{base, n, true, true}
		}
	}
	leader := e.outside.Leader(v)
	return Known{Base: leader, Refined: leader != v && !poison.Never(e.body, v)}
}

// Value returns the value that v is known to equal, which may be v.
func (e *Evaluator) Value(v *ssa.Value) *ssa.Value {
	if !e.IsBound(v) && e.owner == e.body {
		return e.outside.Leader(v)
	}
	if k := e.Lookup(v); k.Offset == 0 && k.Base.Type == v.Type {
		return k.Base
	}
	return v
}

// Execute works out an instruction that is no phi from what is known of its operands, and reports whether it folds away.
func (e *Evaluator) Execute(v *ssa.Value) (folds bool) {
	k := Known{Base: v}
	switch {
	case !simplify.Takes(v):
	case e.owner != e.body:
		k, folds = e.foldConstants(v)
	default:
		k, folds = e.fold(v)
		k.Refined = k.Base != v && (v.Flags != 0 || !e.hasConstantOperands(v))
	}
	e.Bind(v, k)
	return folds
}

// isDefined reports whether a value is sure to be neither poison nor undef.
func (e *Evaluator) isDefined(v *ssa.Value) bool {
	k := e.Lookup(v)
	return !k.Refined && k.Offset == 0 && poison.Never(e.body, k.Base)
}

func (e *Evaluator) hasConstantOperands(v *ssa.Value) bool {
	for i := range v.NumOperands() {
		if x := v.Operand(i); e.Value(x).Const == nil || !e.isDefined(x) {
			return false
		}
	}
	return true
}

func (e *Evaluator) fold(v *ssa.Value) (Known, bool) {
	if v.Op == ssa.OpFreeze && !e.isDefined(v.Operand(0)) { // each copy may freeze to another value
		return Known{Base: v}, false
	}
	if x := e.simplifier.Instruction(v); x != nil {
		return e.Lookup(x), true
	}
	if !e.Symbolic || v.Type.Kind == ssa.VectorType {
		return Known{Base: v}, false
	}
	if v.Op == ssa.OpICmp {
		return e.compare(v)
	}
	return e.sum(v), false
}

// foldConstants folds an instruction of another function, into whose values the simplifier may not look.
func (e *Evaluator) foldConstants(v *ssa.Value) (Known, bool) {
	isConstant := func(x *ssa.Value) bool { return x.Const != nil || e.IsBound(x) && e.values[x.ID].Base.Const != nil }
	learnt := false
	for i := range v.NumOperands() {
		x := v.Operand(i)
		if !isConstant(x) {
			hasKnownCondition := v.Op == ssa.OpSelect && i > 0
			return Known{Base: v}, hasKnownCondition
		}
		learnt = learnt || x.Const == nil
	}
	if learnt {
		if x := e.simplifier.Instruction(v); x != nil {
			return Known{Base: x}, true
		}
	}
	return Known{Base: v}, false
}

// sum works out the addition of a constant.
func (e *Evaluator) sum(v *ssa.Value) Known {
	var base *ssa.Value
	var offset int64
	mayWrap := true
	switch {
	case v.Op == ssa.OpGEP:
		var o linear.Offset
		ok := o.Read(v, func(i int) *ssa.Value { return e.Value(v.Operand(i)) }, linear.Whole)
		if step, constant := o.Constant(); ok && constant {
			base, offset, mayWrap = v.Operand(0), step, v.Flags&ssa.FlagInBounds == 0
		}
	case v.Op == ssa.OpBitCast && v.Operand(0).Type.Kind == ssa.PointerType:
		base, mayWrap = v.Operand(0), false
	case v.Type.IsInt():
		base, offset, _ = linear.Addend(linear.AsWritten{}, v)
	}
	if base == nil || base == v {
		return Known{Base: v}
	}
	k := e.Lookup(base)
	return Known{Base: k.Base, Offset: k.Offset + offset, MayWrap: k.MayWrap || mayWrap}
}

// compare decides a compare of two offsets from one value.
func (e *Evaluator) compare(v *ssa.Value) (Known, bool) {
	x, y, t := e.Lookup(v.Operand(0)), e.Lookup(v.Operand(1)), v.Operand(0).Type
	gap, bits := x.Offset-y.Offset, t.Bits
	if t.Kind == ssa.PointerType {
		bits = e.owner.Module.Layout.IndexBits(t)
	}
	isEquality := v.Pred.IsEquality()
	isOrdered := !x.MayWrap && !y.MayWrap && v.Pred&ssa.PredSigned == 0
	isDefined := x.Base.Const == nil || !x.Base.Const.Undefined
	gapFits := 0 < bits && bits <= 64 && ssa.SignExtend(uint64(gap), bits) == gap
	if x.Base != y.Base || !isDefined || !gapFits || !isEquality && !isOrdered {
		return Known{Base: v}, false
	}
	outcome := [...]ssa.Pred{ssa.PredLT, ssa.PredEQ, ssa.PredGT}[1+cmp.Compare(gap, 0)]
	return Known{Base: e.owner.Bool(v.Pred&outcome != 0)}, true
}

// Taken returns the index of the edge by which a block is left, or -1 if that is not known.
func (e *Evaluator) Taken(b *ssa.Block) int {
	term := b.Term()
	if term.Op != ssa.OpCondBr && term.Op != ssa.OpSwitch {
		return -1
	}
	return b.Way(e.Value(term.Operand(0)))
}

// env is the evaluator as the simplifier sees it.
type env Evaluator

func (e *env) Leader(v *ssa.Value) *ssa.Value { return (*Evaluator)(e).Value(v) }
func (e *env) Flags(v *ssa.Value) ssa.Flags   { return v.Flags }

func (e *env) Relations(v *ssa.Value, to []ranges.Relation) []ranges.Relation {
	return e.outside.Relations(v, to)
}
