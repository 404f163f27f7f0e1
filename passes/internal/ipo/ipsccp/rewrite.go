package ipsccp

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// takeSignature gives the function at hand its new signature.
func takeSignature(ed *edit.Editor, signature *program.Signature) {
	params := make([]*ssa.Value, len(signature.Params))
	for i, param := range signature.Params {
		params[i] = ed.Args[param.Index]
		if param.Loaded != nil {
			params[i] = ed.NewParam(param.Loaded, params[i])
		}
	}
	for i, old := range ed.Args {
		isPromoted := slices.ContainsFunc(signature.Params, func(p program.Param) bool { return p.Index == i && isLoaded(p) })
		switch {
		case isPromoted:
			ed.Remarkf(ed.Entry().Label(), "parameter %s promoted: the callers load what it points to", old)
			for _, load := range loadsThrough(old) {
				standsForLoad := func(p program.Param) bool { return isSame(p, loadedBy(i, load)) }
				ed.Replace(load, params[slices.IndexFunc(signature.Params, standsForLoad)])
			}
			for old.IsUsed() {
				ed.RemoveWithUsers(old.AnyUser())
			}
		case !slices.Contains(params, old):
			ed.Remarkf(ed.Entry().Label(), "parameter %s removed: it is not needed", old)
			if old.IsUsed() { // by calls that are about to lose it too
				ed.ReplaceUses(old, ed.Poison(old.Type))
			}
		}
	}
	if signature.Variant.Type.Elem != ed.Type.Elem {
		ed.Remarkf(ed.Entry().Label(), "result removed: no caller needs it")
		for b := range ed.Blocks() {
			if ret := b.Term(); ret.Op == ssa.OpRet {
				result := ret.Operand(0)
				ed.Terminate(b, ssa.OpRet, nil, nil, ret)
				ed.RemoveUnused(result, "")
			}
		}
	}
	ed.Become(signature.Variant, params)
}

// followSignature replaces a call by one that has its callee's new signature.
func followSignature(ed *edit.Editor, call *ssa.Value, signature *program.Signature) {
	b, old := ed.Before(call), call.Operands()
	operands := []*ssa.Value{ed.VariantAddress(signature.Variant)}
	for _, param := range signature.Params {
		arg := old[param.Index+1]
		if param.Loaded != nil {
			arg = b.Load(param.Loaded, b.Offset(0, arg, param.Offset), param.Align)
		}
		operands = append(operands, arg)
	}
	operands = append(operands, old[1+call.Call.NumArgs:]...) // late inlining may have given the call bundles
	spec, site := call.Spec(), call.Call.Site
	site.Attrs = attributesFor(signature, site.Attrs, ed.Module)
	spec.Site, spec.Elem = &site, nil
	if signature.Variant.Type.Elem.Kind == ssa.VoidType {
		spec.Type, spec.Flags = signature.Variant.Type.Elem, 0
		spec.Attachments = spec.Attachments.Only(ssa.MDProf, ssa.MDLoop, ssa.MDScope, ssa.MDNoAlias, ssa.MDAccessGroup)
	}
	ed.TakeName(ed.Remake(call, spec, operands), call)
	ed.NoteChange()
	for _, arg := range old {
		ed.RemoveUnused(arg, "")
	}
}
