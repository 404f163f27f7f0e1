// Package affine says what a value is in each iteration of a loop, as a polynomial in the counters of the loop and those inside it.
//
//	for (i = 0; i < n; i++)
//	  s += 4 * (long)i + step               s is s0 + step * k + 4 * (k choose 2), after k iterations
//
// A [Form] equals its value unless that is poison: an extension is pushed inwards only where a flag, or a proof, says that
// nothing wraps. On the forms rest the induction variables, the exit tests and the trip counts.
package affine

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
)

// Analysis answers for one function, whose graph must not change meanwhile. It remembers nothing.
type Analysis struct {
	// Facts, if not nil, may prove that an operation without a flag does not wrap.
	Facts *facts.Analysis

	f   *ssa.Func
	dom *cfg.Tree
	// root is the loop that the question is about. The phis of the loops around it are not taken apart.
	root *cfg.Loop
	// solving has the phis whose recurrences are being worked out. Meanwhile each stands for itself.
	solving []*ssa.Value
	budget  int
}

// maxOpened bounds the operations that are taken apart for one form.
const maxOpened = 48

// Reset turns to a function.
func (a *Analysis) Reset(f *ssa.Func, dom *cfg.Tree) { a.f, a.dom, a.Facts = f, dom, nil }

// HasForm reports whether values of a type have forms: it is a pointer, or an integer of at most 64 bits.
func (a *Analysis) HasForm(t *ssa.Type) bool {
	return t.IsInt() || t.Kind == ssa.PointerType && a.f.Module.Layout.IndexBits(t) <= 64
}

// Of returns the form of a value in a loop, or of one that is invariant there.
func (a *Analysis) Of(loop *cfg.Loop, v *ssa.Value) Form {
	bits := v.Type.Bits
	if v.Type.Kind == ssa.PointerType {
		bits = a.f.Module.Layout.IndexBits(v.Type)
	}
	a.root, a.budget = loop, maxOpened
	return a.form(linear.Term{Value: v}, bits, v.Block)
}

// form returns that of a term without its scale, for a use in a block.
func (a *Analysis) form(t linear.Term, bits int64, user *ssa.Block) Form {
	v := t.Value
	if n, ok := t.Constant(); ok {
		return Form{Bits: bits, Constant: ssa.SignExtend(uint64(n), bits)}
	}
	if a.budget--; a.budget > 0 && v.IsInstruction() && !a.isLeftBehind(v, user) {
		if f, ok := a.open(t, bits); ok && len(f.Terms) <= maxTerms {
			return f
		}
	}
	if v.Type.Kind == ssa.PointerType {
		return Form{Bits: bits, Base: v}
	}
	return formOf(Factor{Value: v, Extend: t.Extend}, bits)
}

// isLeftBehind reports whether a value is the last that an inner loop computed, for a use after that loop.
func (a *Analysis) isLeftBehind(v *ssa.Value, user *ssa.Block) bool {
	return a.root.Contains(v.Block) && !a.dom.Loop(v.Block).Contains(user)
}

func (a *Analysis) open(t linear.Term, bits int64) (Form, bool) {
	v := t.Value
	part := func(t linear.Term) Form { return a.form(t, bits, v.Block) }
	switch {
	case v.Op == ssa.OpPhi:
		return a.solve(t, bits)
	case v.Op == ssa.OpBitCast && v.Operand(0).Type.Kind == ssa.PointerType:
		return part(linear.Term{Value: v.Operand(0)}), true
	case v.Op == ssa.OpGEP:
		var offset linear.Offset
		if !offset.Read(v, v.Operand, bits) || !offset.IsPlain() {
			return Form{}, false
		}
		f := part(linear.Term{Value: v.Operand(0)}).Plus(Form{Constant: offset.Bytes[0]}, 1)
		for _, index := range offset.Indices() {
			f = f.Plus(part(index.Term), index.Scale)
		}
		return f, true
	case v.Op == ssa.OpMul && v.Operand(0).Const == nil && v.Operand(1).Const == nil:
		if needs := t.Extend.Flag(); v.Flags&needs != needs {
			return Form{}, false
		}
		return part(linear.Term{Value: v.Operand(0), Extend: t.Extend}).times(part(linear.Term{Value: v.Operand(1), Extend: t.Extend}))
	}
	sum, ok := linear.Open(linear.AsWritten{}, v, t.Extend, bits)
	if !ok || !sum.Holds() && !a.fits(v, &sum, t.Extend) {
		return Form{}, false
	}
	x := part(sum.X)
	if v.Flags&ssa.FlagNNeg != 0 && sum.X.Extend == linear.Signed && !x.IsClosed(a.root) { // either extension will do
		if unsigned := part(linear.Term{Value: sum.X.Value, Extend: linear.Unsigned}); unsigned.IsClosed(a.root) {
			x = unsigned
		}
	}
	f := Form{Bits: bits}.Plus(x, sum.X.Scale)
	if sum.Y.Value != nil {
		f = f.Plus(part(sum.Y), sum.Y.Scale)
	}
	return f, true
}

// fits tries to prove a sum that lacks its flag. It may read the constant otherwise.
func (a *Analysis) fits(v *ssa.Value, sum *linear.Sum, sense linear.Extension) bool {
	if a.Facts == nil || !a.root.Contains(v.Block) {
		return false
	}
	whole, _ := linear.Open(linear.AsWritten{}, v, sense, linear.Whole)
	if y := sum.Y.Value; y != nil && y.Const != nil && v.Op != ssa.OpXor {
		whole.Y.Extend, sum.Y.Extend = linear.Signed, linear.Signed
	}
	return a.Facts.Fits(v, whole, sense)
}

// solve works out a phi of a header.
func (a *Analysis) solve(t linear.Term, bits int64) (Form, bool) {
	phi := t.Value
	loop := a.dom.Loop(phi.Block)
	if !a.root.Contains(phi.Block) || loop.Header != phi.Block || phi.NumOperands() != 2 || slices.Contains(a.solving, phi) {
		return Form{}, false
	}
	entry, back := loop.Sides()
	input := func(i int) Form {
		return a.form(linear.Term{Value: phi.Operand(i), Extend: t.Extend}, bits, phi.Block.Preds[i].Block)
	}
	a.solving = append(a.solving, phi)
	next := input(back)
	self := a.form(t, bits, phi.Block)
	a.solving = a.solving[:len(a.solving)-1]

	if step := next.Minus(self); next.Base == self.Base && step.IsClosed(loop) {
		growth, ok := step.summed(loop)
		return input(entry).Plus(growth, 1), ok
	}
	// A phi that lags one iteration behind a recurrence is one too, if it starts one step before that.
	r, ok := next.Recurrence(loop)
	if !ok {
		return Form{}, false
	}
	start := input(entry)
	gap, constant := r.Start.Minus(start).Plus(r.Step, -1).Number()
	return next.Plus(r.Step, -1), constant && gap == 0 && start.Base == r.Start.Base
}
