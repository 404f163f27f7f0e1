// Package lowerconstant answers llvm.is.constant and llvm.objectsize.
//
//	%slot = alloca [16 x i8]
//	%p = getelementptr i8, ptr %slot, i64 4
//	%n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)     ; is 12
//	%k = call i1 @llvm.is.constant.i64(i64 %n)                                     ; is true
//
// Where it cannot tell, the answers are "not a constant" and "size unknown". The branches that this decides are
// left to other passes.
package lowerconstant

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Pass has the options of the pass.
type Pass struct {
	// KeepUnknown leaves the calls that inlining may yet give a better answer.
	KeepUnknown bool
}

// Run answers the calls of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	for v := range ed.Instructions() {
		var answer *ssa.Value
		known := false
		switch {
		case v.Op != ssa.OpCall:
			continue
		case v.Is(ssa.IntrinsicIsConstant):
			known = v.Operand(1).Const != nil && isLiteral(v.Operand(1).Const)
			answer = ed.Bool(known)
		case v.Is(ssa.IntrinsicObjectSize):
			answer, known = objectSize(ed, v)
		default:
			continue
		}
		if known || !p.KeepUnknown {
			ed.Replace(v, answer)
			ed.Removal(v, "it is %s", answer)
			ed.Remove(v)
		}
	}
}

// isLiteral reports whether a constant has its value before the program is linked.
func isLiteral(c *ssa.Const) bool {
	if c.Expr != nil || c.Global != nil {
		return false
	}
	return !slices.ContainsFunc(c.Elems, func(elem *ssa.Const) bool { return !isLiteral(elem) })
}

// objectSize returns the bytes from a pointer to the end of its object, or else the bound that the call asks for.
func objectSize(ed *edit.Editor, call *ssa.Value) (answer *ssa.Value, known bool) {
	if ed.Dom().Has(call.Block) {
		at := ed.Alias().Address(call.Operand(1))
		size := at.Object.Size()
		if at.Index == nil && size >= 0 && uint64(size) <= call.Type.Mask() {
			if at.Offset < 0 || at.Offset > size {
				return ed.Zero(call.Type), true
			}
			return ed.Number(call.Type, uint64(size-at.Offset)), true
		}
	}
	if wantsMost := call.Operand(2).IsZero(); wantsMost {
		return ed.AllOnes(call.Type), false
	}
	return ed.Zero(call.Type), false
}
