package inline

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

const funcletTag, deoptTag = `"funclet"`, `"deopt"`

// findBundle returns which of a call's bundles has a tag, or -1, and the index of that bundle's first operand.
func findBundle(call *ssa.Value, tag string) (index, firstOperand int) {
	firstOperand = 1 + int(call.Call.NumArgs)
	for i, bundle := range call.Call.Site.Bundles {
		if bundle.Tag == tag {
			return i, firstOperand
		}
		firstOperand += int(bundle.NumOperands)
	}
	return -1, firstOperand
}

// bundleOf returns the operands of a call's bundle, or nil if it has none of that tag.
func bundleOf(call *ssa.Value, tag string) []*ssa.Value {
	i, first := findBundle(call, tag)
	if i < 0 {
		return nil
	}
	return call.Operands()[first:][:call.Call.Site.Bundles[i].NumOperands]
}

// prependToBundle puts some operands at the start of a brought call's bundle, which it adds if there is none.
func (x *expander) prependToBundle(brought *broughtCall, tag string, operands ...*ssa.Value) {
	call := brought.call
	spec, site := call.Spec(), call.Call.Site
	site.Bundles, spec.Site = slices.Clone(site.Bundles), &site
	i, first := findBundle(call, tag)
	if i < 0 {
		i, site.Bundles = len(site.Bundles), append(site.Bundles, ssa.Bundle{Tag: tag})
	}
	site.Bundles[i].NumOperands += int32(len(operands))
	brought.call = x.ed.Remake(call, spec, slices.Insert(call.Operands(), first, operands...))
}

// nestStates puts the caller's state for deoptimization before that of each inlined call that has one.
func (x *expander) nestStates(state []*ssa.Value) {
	for i := range x.brought {
		if bundleOf(x.brought[i].call, deoptTag) != nil {
			x.prependToBundle(&x.brought[i], deoptTag, state...)
		}
	}
}
