package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// This file makes instructions for the rules. They go before [Pass.at], and are simplified when they are visited.

func (p *Pass) builder() ssa.Builder { return p.ed.Before(p.at) }

// like returns a constant of the type of a value.
func (p *Pass) like(v *ssa.Value, n uint64) *ssa.Value { return p.ed.LaneNumber(v.Type, n) }

func (p *Pass) binary(op ssa.Op, flags ssa.Flags, x, y *ssa.Value) *ssa.Value {
	return p.builder().Binary(op, flags, x, y)
}

// withConst makes "op x, n".
func (p *Pass) withConst(op ssa.Op, flags ssa.Flags, x *ssa.Value, n uint64) *ssa.Value {
	if n == 0 && (op == ssa.OpAdd || isShift(op)) || n == 1 && op == ssa.OpMul {
		return x
	}
	return p.binary(op, flags, x, p.like(x, n))
}

func (p *Pass) not(x *ssa.Value) *ssa.Value { return p.withConst(ssa.OpXor, 0, x, maskOf(x)) }

func (p *Pass) neg(flags ssa.Flags, x *ssa.Value) *ssa.Value {
	return p.binary(ssa.OpSub, flags, p.like(x, 0), x)
}

func (p *Pass) compare(pred ssa.Pred, x, y *ssa.Value) *ssa.Value {
	return p.builder().Compare(pred, x, y)
}

func (p *Pass) compareTo(pred ssa.Pred, x *ssa.Value, n uint64) *ssa.Value {
	return p.compare(pred, x, p.like(x, n))
}

func (p *Pass) cast(op ssa.Op, flags ssa.Flags, x *ssa.Value, t *ssa.Type) *ssa.Value {
	if x.Type == t {
		return x
	}
	return p.builder().Insert(ssa.Spec{Op: op, Flags: flags, Type: t}, x)
}

func (p *Pass) resize(extend ssa.Op, x *ssa.Value, t *ssa.Type) *ssa.Value {
	return p.builder().Resize(extend, x, t)
}

func (p *Pass) choose(cond, yes, no *ssa.Value) *ssa.Value {
	return p.builder().Select(cond, yes, no)
}

// chooseLike makes a select with the condition and the branch weights of another.
func (p *Pass) chooseLike(choice, yes, no *ssa.Value) *ssa.Value {
	spec := ssa.Spec{Op: ssa.OpSelect, Type: yes.Type, Attachments: choice.Attachments}
	return p.builder().Insert(spec, choice.Operand(0), yes, no)
}

// intrinsic calls an intrinsic whose result is like its first argument. It may return nil.
func (p *Pass) intrinsic(name string, args ...*ssa.Value) *ssa.Value {
	t := args[0].Type
	return p.builder().Intrinsic(name, []*ssa.Type{t}, t, ssa.AttrList{}, args...)
}

// extreme makes the minimum or maximum that is x if "x wins y" holds. It may return nil.
func (p *Pass) extreme(wins ssa.Pred, x, y *ssa.Value) *ssa.Value {
	sign, end := "u", "max"
	if isSigned(wins) {
		sign = "s"
	}
	if wins&ssa.PredLT != 0 {
		end = "min"
	}
	return p.intrinsic(sign+end, x, y)
}

// argsWith returns v's operands with one value in place of another. The slice lasts until the next call.
func (p *Pass) argsWith(v, old, x *ssa.Value) []*ssa.Value {
	p.args = p.args[:0]
	for i := range v.NumOperands() {
		arg := v.Operand(i)
		if arg == old {
			arg = x
		}
		p.args = append(p.args, arg)
	}
	return p.args
}

// simplifiedWith returns what v simplifies to if it has x in place of an operand, or nil.
func (p *Pass) simplifiedWith(v, old, x *ssa.Value) *ssa.Value {
	e := simplify.Like(v, p.argsWith(v, old, x))
	return p.simp.Simplify(&e)
}

// copyWith makes a copy of v that has x in place of an operand.
func (p *Pass) copyWith(v, old, x *ssa.Value) *ssa.Value {
	return p.builder().Insert(v.Spec(), p.argsWith(v, old, x)...)
}
