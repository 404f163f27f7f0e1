package ipsccp

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

// Signatures is the module pass that chooses new signatures for the functions whose every call can still change. A parameter
// or a result that is not needed goes. A pointer that is only loaded from gives way to the values that are loaded.
type Signatures struct {
	DeadParams
	// promotions has, by the function's index, the loads that may move to its callers.
	promotions [][]promotion
}

var _ program.Barrier = (*Signatures)(nil)

// Prepare gives the pass its program.
func (s *Signatures) Prepare(p *program.Program, _ program.Reader) {
	s.program, s.promotions = p, make([][]promotion, len(p.Module.Globals))
}

// Arrive holds the callers of the functions that are only ever called.
func (s *Signatures) Arrive(f *ssa.Func, analyses program.Analyses) bool {
	if s.program.OnlyCalled(f.Global) && mayChangeSignature(f) {
		s.promotions[f.Index] = findPromotions(f, analyses)
	}
	return len(s.program.Node(f.Global).Sites) > 0
}

// Resolve chooses the signatures.
func (s *Signatures) Resolve(live []*ssa.Global) {
	isFixed := func(site program.Site) bool { return site.Fixed || s.program.Node(site.Caller).Held == nil }
	for g, sites := range s.program.SitesOf(live) {
		if n := s.program.Node(g); n.Held != nil && mayChangeSignature(n.Held) && !slices.ContainsFunc(sites, isFixed) {
			n.Signature = s.choose(n, sites)
		}
	}
}

func mayChangeSignature(f *ssa.Func) bool {
	isCallback := func(a ssa.Attachment) bool { return a.Name == "callback" } // it names parameters by position
	isDescribed := program.DescribesParams(f.Written.Func) || slices.ContainsFunc(f.Attachments.List(), isCallback)
	if !knowsBody(f) || f.Type.Variadic || isDescribed || f.Prefix != nil || f.Prologue != nil {
		return false
	}
	for b := range f.Blocks() {
		if b.Term().MustTailCall() != nil {
			return false
		}
	}
	return true
}

// choose returns the signature that a function needs, or nil if that is its own.
func (s *Signatures) choose(n *program.Node, sites []program.Site) *program.Signature {
	f, summary := n.Held, s.program.Summary(n.Held.Global, n.Held.Global)
	var params []program.Param
	limit := max(len(f.Args), maxParams(f))
	for i := range f.Args {
		switch loads := s.promoted(f, i, sites); {
		case n.ConstantArgs != nil && n.ConstantArgs[i] != nil, isUnneeded(n, i):
		case loads != nil && len(params)+len(loads)+len(f.Args)-i-1 <= limit:
			params = append(params, loads...)
		default:
			params = append(params, program.Param{Index: i})
		}
	}
	result, usesResult := f.Type.Elem, func(site program.Site) bool { return site.UsesResult }
	if result.CanBePhi() && (summary.Result != nil || !slices.ContainsFunc(sites, usesResult)) {
		result = f.Module.Types.Void
	}
	if result == f.Type.Elem && len(params) == len(f.Args) && !slices.ContainsFunc(params, isLoaded) {
		return nil
	}
	signature := &program.Signature{Variant: f.Variant(), Params: params}
	types := make([]*ssa.Type, len(params))
	for i, param := range params {
		types[i] = cmp.Or(param.Loaded, f.Type.Fields[param.Index])
	}
	signature.Variant.Type = f.Module.Types.Function(result, types, false)
	signature.Variant.Prototype = summary.With(attributesFor(signature, summary.Written, f.Module))
	return signature
}

// maxParams bounds the parameters that promotion may lead to.
func maxParams(f *ssa.Func) int {
	const inRegisters, onBPF = 6, 5 // BPF cannot pass any on the stack
	if target.Of(f).Arch == target.BPF {
		return onBPF
	}
	return inRegisters
}

func isLoaded(param program.Param) bool { return param.Loaded != nil }

// isUnneeded reports whether a function does nothing with a parameter but pass it to itself in the same place.
func isUnneeded(n *program.Node, i int) bool {
	f := n.Held
	if n.Specializations != nil { // such a call may go to a copy instead, which keeps the parameter and its promises
		return isUnused(f, i)
	}
	for u := range f.Args[i].Uses() {
		if c := u.User().Call; c == nil || c.Callee != f.Global || !u.Is(i+1) {
			return false
		}
	}
	return canBeDropped(f, i)
}

// attributesFor returns the attributes of a function, or of a call of it, as they are under a new signature.
func attributesFor(signature *program.Signature, old ssa.AttrList, m *ssa.Module) ssa.AttrList {
	list, returns := ssa.AttrList{Func: old.Func}, signature.Variant.Type.Elem.Kind != ssa.VoidType
	if returns {
		list.Result = old.Result
	}
	for i, param := range signature.Params {
		switch {
		case param.Loaded == nil:
			list = list.WithParam(i, old.Param(param.Index).Without(func(a ssa.Attribute) bool { return !returns && a.Set() == ssa.AttrReturned }))
		case param.Loaded.Kind == ssa.PointerType:
			list.Func = list.Func.WithArgMemMerged(m.Release)
		}
	}
	return list
}
