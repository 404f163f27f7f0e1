package loops

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// Expander makes code for forms and trip counts, while the graph stays as it is. It is integer arithmetic
// that wraps, and is left out where the simplifier finds the result.
type Expander struct {
	ssa.Builder
	ed       *edit.Editor
	before   *ssa.Value
	facts    *facts.Analysis
	simplify simplify.Simplifier
}

// Reset starts on a function.
func (x *Expander) Reset(ed *edit.Editor) {
	x.ed, x.facts = ed, nil
	x.simplify.Reset(ed.Func, nil)
}

// Facts returns those of the function, as it was when they were first asked for.
func (x *Expander) Facts() *facts.Analysis {
	if x.facts == nil {
		x.facts = x.ed.Facts()
	}
	return x.facts
}

// Before makes the expander insert before an instruction, and returns it.
func (x *Expander) Before(v *ssa.Value) *Expander {
	x.Builder, x.before = x.ed.Before(v), v
	return x
}

func (x *Expander) known(op ssa.Op, t *ssa.Type, args ...*ssa.Value) *ssa.Value {
	return x.simplify.Simplify(&simplify.Expr{Op: op, Type: t, Args: args})
}

// Number returns a constant.
func (x *Expander) Number(t *ssa.Type, n int64) *ssa.Value { return x.ed.Number(t, uint64(n)&t.Mask()) }

// Binary returns the result of an operation.
func (x *Expander) Binary(op ssa.Op, a, b *ssa.Value) *ssa.Value {
	if result := x.known(op, a.Type, a, b); result != nil {
		return result
	}
	return x.Builder.Binary(op, 0, a, b)
}

// Plus adds a constant.
func (x *Expander) Plus(v *ssa.Value, n int64) *ssa.Value {
	if n == 0 {
		return v
	}
	base, addend, _ := linear.Addend(linear.AsWritten{}, v)
	return x.Binary(ssa.OpAdd, base, x.Number(v.Type, n+addend))
}

// Frozen returns v, or some number if that is poison.
func (x *Expander) Frozen(v *ssa.Value) *ssa.Value {
	if result := x.known(ssa.OpFreeze, v.Type, v); result != nil {
		return result
	}
	return x.Freeze(v)
}

// Resize truncates an integer to a type, or widens it by extend.
func (x *Expander) Resize(extend ssa.Op, v *ssa.Value, t *ssa.Type) *ssa.Value {
	if v.Type.Bits > t.Bits {
		extend = ssa.OpTrunc
	}
	if result := x.known(extend, t, v); result != nil {
		return result
	}
	return x.Cast(extend, v, t)
}

// Compare returns the result of an icmp.
func (x *Expander) Compare(pred ssa.Pred, a, b *ssa.Value) *ssa.Value {
	if result := x.simplify.Simplify(&simplify.Expr{Op: ssa.OpICmp, Pred: pred, Type: x.ed.Module.Types.Bool, Args: []*ssa.Value{a, b}}); result != nil {
		return result
	}
	return x.Builder.Compare(pred, a, b)
}

// Select returns one of two values.
func (x *Expander) Select(cond, yes, no *ssa.Value) *ssa.Value {
	if result := x.known(ssa.OpSelect, yes.Type, cond, yes, no); result != nil {
		return result
	}
	return x.Builder.Select(cond, yes, no)
}

// Least returns the smaller of two unsigned numbers.
func (x *Expander) Least(a, b *ssa.Value) *ssa.Value {
	return x.Select(x.Compare(ssa.PredLT, a, b), a, b)
}

// IndexType returns the integer type of a pointer's offsets.
func (x *Expander) IndexType(pointer *ssa.Type) *ssa.Type {
	m := x.ed.Module
	return m.Types.Int(m.Layout.IndexBits(pointer))
}

// Integer returns an integer as it is, and a pointer as its address.
func (x *Expander) Integer(v *ssa.Value) *ssa.Value {
	if v.Type.Kind != ssa.PointerType {
		return v
	}
	return x.Cast(ssa.OpPtrToInt, v, x.IndexType(v.Type))
}

// Form computes a form that has no counter. A pointer may point to any type.
func (x *Expander) Form(f affine.Form) *ssa.Value { return x.After(f, nil) }

// After computes a form whose only counter is that of a loop, for when that has completed some iterations.
func (x *Expander) After(f affine.Form, iterations *ssa.Value) *ssa.Value {
	t := x.ed.Module.Types.Int(f.Bits)
	total := x.Number(t, 0)
	for _, op := range [...]ssa.Op{ssa.OpAdd, ssa.OpSub} {
		for i := range f.Terms {
			if term := &f.Terms[i]; (term.Scale > 0) == (op == ssa.OpAdd) {
				total = x.Binary(op, total, x.product(term, t, iterations))
			}
		}
	}
	total = x.Plus(total, f.Constant)
	switch {
	case f.Base == nil:
		return total
	case total.IsZero():
		return f.Base
	}
	return x.GEP(0, x.ed.Module.Types.I8, f.Base, total)
}

// product computes a term without its sign.
func (x *Expander) product(term *affine.Term, t *ssa.Type, iterations *ssa.Value) *ssa.Value {
	factors := term.Used()
	grows := factors[len(factors)-1].Loop != nil
	product := x.Number(t, 1)
	for _, f := range factors {
		var v *ssa.Value
		switch {
		case f.Loop != nil:
			v = x.choose(iterations, f.Degree, t)
		case grows: // a step that is poison does no harm to a loop that never takes it
			v = x.Resize(f.Extend.Op(), x.Frozen(x.Integer(f.Value)), t)
		default:
			v = x.Resize(f.Extend.Op(), x.Integer(f.Value), t)
		}
		product = x.Binary(ssa.OpMul, product, v)
	}
	return x.Binary(ssa.OpMul, product, x.Number(t, max(term.Scale, -term.Scale)))
}

// choose computes "k choose degree" in a type, for an unsigned k of any width.
func (x *Expander) choose(k *ssa.Value, degree uint8, t *ssa.Type) *ssa.Value {
	const inverseOfThree = -0x5555555555555555 // modulo any power of two
	n := x.Resize(ssa.OpZExt, k, t)
	if degree == 1 {
		return n
	}
	// Of k and k - 1, the even one is halved before the product can wrap.
	half := x.Resize(ssa.OpZExt, x.Binary(ssa.OpLShr, k, x.Number(k.Type, 1)), t)
	pairs := x.Binary(ssa.OpMul, half, x.Binary(ssa.OpOr, x.Plus(n, -1), x.Number(t, 1)))
	if degree == 2 {
		return pairs
	}
	return x.Binary(ssa.OpMul, x.Binary(ssa.OpMul, pairs, x.Plus(n, -2)), x.Number(t, inverseOfThree))
}
