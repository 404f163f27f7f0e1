package ipsccp

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// DeadArgs is the pass that stops calls from passing what their callees do not need. It carries out the signatures that
// [Signatures] has chosen. Elsewhere a call passes poison, for which llc makes no code.
type DeadArgs struct{ program *program.Program }

// Use gives the pass its program.
func (p *DeadArgs) Use(of *program.Program) { p.program = of }

// Run optimizes the function that an editor has.
func (p *DeadArgs) Run(ed *edit.Editor) {
	own := p.program.Node(ed.Global)
	if own.Signature != nil && ed.Global != own.Signature.Variant {
		takeSignature(ed, own.Signature)
	}
	var calls []*ssa.Value
	for v := range ed.Instructions() {
		if summaryOf(p.program, ed, v) != nil {
			calls = append(calls, v)
		}
	}
	for _, call := range calls {
		if call.Block != nil { // it goes with an argument that an earlier call has lost
			p.rewriteCall(ed, call)
		}
	}
	if !knowsBody(ed.Func) || !p.program.Whole || own.Calls == 0 {
		return
	}
	for i := range ed.Args {
		if isUnused(ed.Func, i) {
			ed.SetAttributes(allowingPoison(ed.Written, i))
			ed.HideFromDebugInfo(ed.Args[i])
		}
	}
}

func (p *DeadArgs) rewriteCall(ed *edit.Editor, call *ssa.Value) {
	callee, summary := p.program.Node(call.Call.Callee), summaryOf(p.program, ed, call)
	if callee.ConstantArgs != nil {
		site := call.Call.Site
		site.Attrs = withoutArguments(site.Attrs, callee.ConstantArgs, ed.Module)
		if !site.Attrs.Equal(&call.Call.Site.Attrs) {
			ed.SetCallSite(call, site)
		}
	}
	if callee.Signature != nil {
		replaceResult(ed, call, summary)
		followSignature(ed, call, callee.Signature)
		return
	}
	if program.DescribesParams(summary.Written.Func) || program.DescribesParams(call.Call.Site.Attrs.Func) {
		return
	}
	for i := range call.Call.Callee.Params {
		if summary.Dead != nil && summary.Dead[i] || callee.ConstantArgs != nil && callee.ConstantArgs[i] != nil {
			passPoison(ed, call, i)
		}
	}
}

func isUnused(f *ssa.Func, i int) bool {
	return !f.Args[i].IsUsed() && canBeDropped(f, i)
}

func canBeDropped(f *ssa.Func, i int) bool {
	arg := f.Args[i]
	return arg.Type.CanBePhi() && arg.Type.HasConstants() && !program.IsSpecial(f.ParamAttrs(arg).Set)
}

// forbidsPoison reports whether an attribute of a parameter may make it undefined behaviour to pass poison.
func forbidsPoison(a ssa.Attribute) bool {
	return a.Set()&(ssa.AttrNoUndef|ssa.AttrDereferenceable|ssa.AttrWritable) != 0 || a.Name == "initializes"
}

func allowingPoison(list ssa.AttrList, i int) ssa.AttrList {
	return list.WithParam(i, list.Param(i).Without(forbidsPoison))
}

func passPoison(ed *edit.Editor, call *ssa.Value, i int) {
	arg := call.Operand(i + 1)
	if arg.IsConst(ssa.ConstPoison) || program.IsSpecial(call.Use(i+1).Attrs()) {
		return
	}
	ed.Remarkf(call, "argument %s dropped: the callee does not need it", arg)
	site := call.Call.Site
	site.Attrs = allowingPoison(site.Attrs, i)
	ed.SetOperand(call, i+1, ed.Poison(arg.Type))
	ed.SetCallSite(call, site)
}

// DeadParams is the module pass that finds the parameters for which [DeadArgs] passes poison.
type DeadParams struct{ program *program.Program }

var _ program.Summarizer = (*DeadParams)(nil)

// Prepare gives the pass its program.
func (d *DeadParams) Prepare(p *program.Program, _ program.Reader) { d.program = p }

// Summarize tells the callers for which parameters they may pass poison.
func (d *DeadParams) Summarize(f *ssa.Func, _ program.Analyses, s *program.Summary, _ func() *ssa.Func) {
	if !d.program.Whole || !knowsBody(f) {
		return
	}
	for i := range f.Args {
		if isUnused(f, i) && !slices.ContainsFunc(f.Written.Param(i).List(), forbidsPoison) {
			if s.Dead == nil {
				s.Dead = make([]bool, len(f.Args))
			}
			s.Dead[i] = true
		}
	}
}
