package affine

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Induction is a phi of a loop's header, an integer or a pointer, that grows by the same amount in each iteration.
type Induction struct {
	// Phi is Start at first, and then Next.
	Phi, Start, Next *ssa.Value
	// Step is the amount, in bytes for a pointer.
	Step Form
}

// InductionOf returns the induction variable that a value is, if it is a phi of the header of a loop.
func (a *Analysis) InductionOf(loop *cfg.Loop, phi *ssa.Value) (Induction, bool) {
	if phi.Op != ssa.OpPhi || phi.Block != loop.Header || phi.Type.IsBool() || !a.HasForm(phi.Type) {
		return Induction{}, false
	}
	entry, back := loop.Sides()
	iv := Induction{Phi: phi, Start: phi.Operand(entry), Next: phi.Operand(back)}
	// The usual cases need no forms.
	switch op := iv.Next.Op; {
	case op == ssa.OpLoad || op == ssa.OpSelect || op == ssa.OpCall || op == ssa.OpPhi && iv.Next.Block != loop.Header:
		return iv, false
	case op == ssa.OpAdd:
		if base, step, _ := linear.Addend(linear.AsWritten{}, iv.Next); base == phi {
			iv.Step = Form{Bits: phi.Type.Bits, Constant: step}
			return iv, true
		}
	}
	r, ok := a.Of(loop, phi).Recurrence(loop)
	iv.Step = r.Step
	return iv, ok
}
