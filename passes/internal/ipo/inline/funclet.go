package inline

import (
	"github.com/llopt/llopt/llirext/ssa"
)

// This file is for exceptions by funclets, as on Windows. Each pad names its parent, each call in a
// funclet names that in a bundle, and all ways of unwinding out of one funclet must lead to one place.

// funcletOf returns the pad of the funclet that a call stands in, or nil.
func funcletOf(call *ssa.Value) *ssa.Value {
	if operands := bundleOf(call, funcletTag); len(operands) > 0 {
		return operands[0]
	}
	return nil
}

// cleanupReturn returns a cleanupret of a cleanuppad, or nil.
func cleanupReturn(pad *ssa.Value) *ssa.Value {
	for u := range pad.Uses() {
		if u.User().Op == ssa.OpCleanupRet {
			return u.User()
		}
	}
	return nil
}

// hidesWhereItUnwinds reports whether only what lies inside a cleanup could tell where that unwinds to.
func hidesWhereItUnwinds(pad *ssa.Value) bool {
	for u := range pad.Uses() {
		if op := u.User().Op; op == ssa.OpInvoke || op.IsPad() {
			return cleanupReturn(pad) == nil
		}
	}
	return false
}

// unwindsWithin reports whether a funclet, which may be nil, unwinds to a pad of its own function.
func unwindsWithin(pad *ssa.Value) bool {
	for ; pad != nil && pad.Op.IsPad(); pad = pad.Operand(0) {
		if pad.Op == ssa.OpCatchSwitch && pad.Unwinds {
			return true
		}
		if ret := cleanupReturn(pad); ret != nil {
			return ret.Unwinds
		}
	}
	return false
}

// redirectFunclets sends the catchswitches and cleanups that unwind to the caller along a new edge.
func (x *expander) redirectFunclets(unwind ssa.Target) {
	for _, original := range x.blocks {
		old := original.Term()
		leaves := old.Op == ssa.OpCleanupRet && !old.Unwinds || old.Op == ssa.OpCatchSwitch && !unwindsWithin(old)
		if leaves {
			term := x.cloner.Value(old)
			spec := term.Spec()
			spec.Details = &ssa.Details{Unwinds: true}
			x.ed.Remake(term, spec, term.Operands(), unwind)
		}
	}
}

// nestInFunclet puts what stood outside any funclet in the callee into the one that the call stands in.
func (x *expander) nestInFunclet(funclet *ssa.Value) {
	for i := range x.brought {
		if call := x.brought[i].call; funcletOf(call) == nil && call.Op != ssa.OpCallBr {
			x.prependToBundle(&x.brought[i], funcletTag, funclet)
		}
	}
	cannotUnwind := unwindsWithin(funclet) // or else the call would have been an invoke
	for _, original := range x.blocks {
		b := x.cloner.Block(original)
		if pad := original.FirstNonPhi(); pad.Op.IsFuncletPad() && pad.Operand(0).Const != nil {
			x.ed.SetOperand(b.FirstNonPhi(), 0, funclet)
		}
		if term := b.Term(); cannotUnwind && term.Op == ssa.OpCleanupRet && !term.Unwinds {
			x.ed.MakeUnreachable(term)
		}
	}
}
