// Package ipsccp carries constants, and the knowledge that a value is not needed, across calls.
//
//	define internal i32 @f(i32 %x, i32 %k) {     define internal i32 @f(i32 %x, i32 %k) {
//	  %r = mul i32 %x, %k                          %r = mul i32 %x, 8
//	...                                          ...
//	%a = call i32 @f(i32 %y, i32 8)              %a = call i32 @f(i32 %y, i32 poison)
//
// A constant result goes up with the callee's summary, and so does a parameter that it does not use. A constant
// that every call passes comes down once all callers are optimized. No signature changes: llc makes no code for an
// argument that is poison.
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
	for i, c := range p.program.Node(ed.Global).ConstantArgs {
		if c == nil {
			continue
		}
		ed.Remarkf(ed.Entry().Label(), "parameter %s replaced: every call passes %s", ed.Args[i], ed.Const(c))
		ed.Replace(ed.Args[i], ed.Const(c))
		ed.SetAttributes(allowingPoison(ed.Written, i))
	}
	for v := range ed.Instructions() {
		if v.Call == nil || v.Call.Callee == nil || !v.Call.Callee.Defined {
			continue
		}
		for i, c := range p.program.Node(v.Call.Callee).ConstantArgs {
			if c != nil {
				passPoison(ed, v, i)
			}
		}
		s := p.program.Summary(ed.Global, v.Call.Callee)
		if s != nil && s.Result != nil && s.Result.Typ == v.Type && v.IsUsed() && v.Call.Site.Tail != ssa.TailMust {
			ed.Remarkf(v, "result replaced: the callee always returns %s", ed.Const(s.Result))
			ed.Replace(v, ed.Const(s.Result))
		}
	}
}

// knowsBody reports whether what a function's body shows holds for every call of it.
func knowsBody(f *ssa.Func) bool {
	return f.IsExact() && !f.Attrs.Has(ssa.AttrNaked|ssa.AttrOptNone|ssa.AttrCoroutine)
}

// canTravel reports whether a constant means the same in any function.
func canTravel(c *ssa.Const) bool {
	if c == nil || c.Undefined || !c.CanBeCopied() || !c.Typ.CanBePhi() || !c.Typ.HasConstants() {
		return false
	}
	shared := true
	c.Globals(func(g *ssa.Global) { shared = shared && !g.ThreadLocal })
	return shared
}
