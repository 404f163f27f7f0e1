package loops

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Induction is a phi of a loop's header, an integer or a pointer, that grows by the same amount in each iteration.
type Induction struct {
	// Phi is Start at first, and then Next.
	Phi, Start, Next *ssa.Value
	// Step is the amount, in bytes for a pointer. It is 0 if the amount is not a constant.
	Step int64
}

// maxStep keeps the arithmetic on steps from overflowing.
const maxStep = 1 << 30

// InductionOf returns the induction variable that a value is, if it is a phi of the header of a simple loop.
func InductionOf(loop *cfg.Loop, phi *ssa.Value) (iv Induction, ok bool) {
	if phi.Op != ssa.OpPhi || phi.Block != loop.Header {
		return iv, false
	}
	entry, back := Sides(loop)
	next := phi.Operand(back)
	iv = Induction{Phi: phi, Start: phi.Operand(entry), Next: next}
	if base, step := Offset(next); base == phi && step != 0 {
		iv.Step = step
		return iv, phi.Type.Bits != 1
	}
	return iv, next.Op == ssa.OpAdd && phi.Type.IsInt() &&
		(next.Operand(0) == phi && loop.IsInvariant(next.Operand(1)) || next.Operand(1) == phi && loop.IsInvariant(next.Operand(0)))
}

// Offset returns x and n if one instruction computes v as x plus a small constant n. Otherwise it returns v and 0.
func Offset(v *ssa.Value) (*ssa.Value, int64) {
	switch {
	case v.Op == ssa.OpAdd && v.Type.IsInt(), v.Op == ssa.OpSub && v.Type.IsInt():
		n, ok := small(v.Operand(1))
		if ok && v.Op == ssa.OpAdd {
			return v.Operand(0), n
		}
		if ok && ssa.SignExtend(uint64(-n), v.Type.Bits) == -n {
			return v.Operand(0), -n
		}
	case v.Op == ssa.OpGEP && v.Type.Kind == ssa.PointerType:
		if n, ok := GEPOffset(v, v.Operand); ok {
			return v.Operand(0), n
		}
	}
	return v, 0
}

// GEPOffset returns the bytes that a getelementptr adds, given its operands, if that is a small constant.
func GEPOffset(gep *ssa.Value, operand func(i int) *ssa.Value) (offset int64, ok bool) {
	walk := ssa.NewIndexWalk(gep.Elem)
	for i := 1; i < gep.NumOperands(); i++ {
		n, constant := small(operand(i))
		if !constant {
			return 0, false
		}
		stride, fixed, ok := walk.Step(operand(i).Const)
		offset += stride*n + fixed
		if !ok || stride > maxStep || offset > maxStep || offset < -maxStep {
			return 0, false
		}
	}
	return offset, true
}

func small(v *ssa.Value) (int64, bool) {
	if _, ok := v.Int(); !ok {
		return 0, false
	}
	n := v.Const.Signed()
	return n, -maxStep <= n && n <= maxStep
}

// NoWrap reports whether the variable, which has a constant step, is poison once it passes the end of the signed or the unsigned numbers.
func (iv Induction) NoWrap(signed bool) bool {
	next := iv.Next
	switch {
	case next.Op == ssa.OpGEP:
		return !signed && next.Flags&ssa.FlagInBounds != 0
	case signed:
		return next.Flags&ssa.FlagNSW != 0
	}
	return next.Flags&ssa.FlagNUW != 0 && (next.Op == ssa.OpAdd) == (iv.Step > 0)
}

// Direction is PredGT for a variable that rises, and PredLT for one that falls.
func (iv Induction) Direction() ssa.Pred {
	if iv.Step > 0 {
		return ssa.PredGT
	}
	return ssa.PredLT
}

// Stride is the size of the step.
func (iv Induction) Stride() int64 { return max(iv.Step, -iv.Step) }

// Test is a branch that leaves a loop unless an induction variable with a constant step compares so with a limit.
type Test struct {
	Induction
	// Block ends in the branch, and its edge Stay remains in the loop.
	Block *ssa.Block
	Stay  int
	// The loop goes on while "Tested Pred Limit" holds. Tested is Phi or Next.
	Tested, Limit *ssa.Value
	Pred          ssa.Pred
}

// TestOf returns the test that ends a block of a simple loop.
func TestOf(loop *cfg.Loop, b *ssa.Block) (test Test, ok bool) {
	test, ok = exitCompare(loop, b)
	if !ok {
		return test, false
	}
	phi, _ := Offset(test.Tested)
	test.Induction, ok = InductionOf(loop, phi)
	return test, ok && test.Step != 0 && (test.Tested == phi || test.Tested == test.Next)
}

// exitCompare returns a test without its variable, if a block leaves the loop on a compare with an invariant.
func exitCompare(loop *cfg.Loop, b *ssa.Block) (test Test, ok bool) {
	term := b.Term()
	if term.Op != ssa.OpCondBr || term.Operand(0).Op != ssa.OpICmp || loop.Contains(b.Succs[0].Block) == loop.Contains(b.Succs[1].Block) {
		return test, false
	}
	cond := term.Operand(0)
	test = Test{Block: b, Tested: cond.Operand(0), Limit: cond.Operand(1), Pred: cond.Pred}
	if loop.IsInvariant(test.Tested) {
		test.Tested, test.Limit, test.Pred = test.Limit, test.Tested, test.Pred.Swapped()
	}
	if !loop.Contains(b.Succs[0].Block) {
		test.Stay, test.Pred = 1, test.Pred.Inverse(ssa.OpICmp)
	}
	return test, loop.IsInvariant(test.Limit)
}

// IsSigned reports whether the test reads its operands as signed.
func (t *Test) IsSigned() bool { return t.Pred&ssa.PredSigned != 0 }
