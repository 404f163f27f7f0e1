package inline

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file is for exceptions by funclets, as on Windows. Each pad names its parent, each call in a
// funclet names that in a bundle, and all ways of unwinding out of one funclet must lead to one place.

const funcletTag = `"funclet"`

// funcletOf returns the pad of the funclet that a call stands in, or nil.
func funcletOf(call *ssa.Value) *ssa.Value {
	operand := 1 + int(call.Call.NumArgs)
	for _, bundle := range call.Call.Site.Bundles {
		if bundle.Tag == funcletTag {
			return call.Operand(operand)
		}
		operand += int(bundle.NumOperands)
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
			x.remake(term, spec, term.Operands(), unwind)
		}
	}
}

// nestInFunclet puts what stood outside any funclet in the callee into the one that the call stands in.
func (x *expander) nestInFunclet(funclet *ssa.Value) {
	for i, brought := range x.brought {
		if call := brought.call; funcletOf(call) == nil {
			spec, site := call.Spec(), call.Call.Site
			site.Bundles = append(slices.Clip(site.Bundles), ssa.Bundle{Tag: funcletTag, NumOperands: 1})
			spec.Site = &site
			x.brought[i].call = x.remake(call, spec, append(call.Operands(), funclet))
		}
	}
	for _, original := range x.blocks {
		if pad := original.FirstNonPhi(); pad.Op.IsFuncletPad() && pad.Operand(0).Const != nil {
			x.ed.SetOperand(x.cloner.Block(original).FirstNonPhi(), 0, funclet)
		}
	}
}

// remake replaces an instruction by another. A terminator keeps its edges, and may get more.
func (x *expander) remake(old *ssa.Value, spec ssa.Spec, operands []*ssa.Value, more ...ssa.Target) *ssa.Value {
	var v *ssa.Value
	if b := old.Block; old.Op.IsTerminator() {
		targets := make([]ssa.Target, len(b.Succs))
		for i := range targets {
			targets[i] = ssa.Existing(b, i)
		}
		v = x.ed.TerminateWith(b, spec, operands, append(targets, more...))
	} else {
		v = x.ed.Insert(spec, old, operands...)
		x.ed.Remove(old)
	}
	x.ed.ReplaceUses(old, v)
	return v
}
