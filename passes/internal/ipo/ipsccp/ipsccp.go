// Package ipsccp carries constants, and the knowledge that a value is not needed, across calls.
//
//	define internal i32 @f(ptr %p, i32 %k) {     define internal i32 @f(i32 %x) {
//	  %x = load i32, ptr %p                        %r = mul i32 %x, 8
//	  %r = mul i32 %x, %k                        ...
//	...                                          %x = load i32, ptr %q
//	%a = call i32 @f(ptr %q, i32 8)              %a = call i32 @f(i32 %x)
//
// A constant result goes up with the callee's summary, and so does a parameter that it does not use: callers pass poison for
// that. A constant that every call passes comes down at the barrier. There a function whose every call can still change also
// gets the signature that it needs.
package ipsccp

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Pass replaces the constant results of calls and, once they are known, the constant parameters.
type Pass struct{ program *program.Program }

// Use gives the pass its program.
func (p *Pass) Use(of *program.Program) { p.program = of }

// Run optimizes the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	args := p.program.Node(ed.Global).ConstantArgs
	for i, c := range args {
		if c != nil && p.program.IsOriginal(ed.Global) {
			ed.Remarkf(ed.Entry().Label(), "parameter %s replaced: every call passes %s", ed.Args[i], ed.Const(c))
			ed.Replace(ed.Args[i], ed.Const(c))
			ed.SetAttributes(withoutArguments(ed.Written, args, ed.Module))
		}
	}
	for v := range ed.Instructions() {
		if s := summaryOf(p.program, ed, v); s != nil {
			replaceResult(ed, v, s)
		}
	}
}

// summaryOf returns that of the function which v calls, or nil.
func summaryOf(p *program.Program, ed *edit.Editor, v *ssa.Value) *program.Summary {
	if v.Call == nil || v.Call.Callee == nil || !v.Call.Callee.Defined {
		return nil
	}
	return p.Summary(ed.Global, v.Call.Callee)
}

func replaceResult(ed *edit.Editor, call *ssa.Value, callee *program.Summary) {
	if callee.Result != nil && callee.Result.Typ == call.Type && call.IsUsed() && call.Call.Site.Tail != ssa.TailMust {
		ed.Remarkf(call, "result replaced: the callee always returns %s", ed.Const(callee.Result))
		ed.Replace(call, ed.Const(callee.Result))
	}
}

// knowsBody reports whether what a function's body shows holds for every call of it, and may be used.
func knowsBody(f *ssa.Func) bool {
	return f.IsExact() && len(f.Args) <= program.MaxParams && !f.Attrs.Has(ssa.AttrNaked|ssa.AttrOptNone|ssa.AttrCoroutine)
}
