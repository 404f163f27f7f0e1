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
	"slices"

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

// ConstantResult returns the constant that a function always returns, or nil.
func ConstantResult(f *ssa.Func) *ssa.Const {
	if !knowsBody(f) || f.Type.Elem.Kind == ssa.VoidType {
		return nil
	}
	var only *ssa.Value
	for b := range f.Blocks() {
		if ret := b.Term(); ret.Op == ssa.OpRet {
			if only != nil && only != ret.Operand(0) {
				return nil
			}
			only = ret.Operand(0)
		}
	}
	if only == nil || !canTravel(only.Const) {
		return nil
	}
	return only.Const
}

// Site is a call of a function that is only ever called.
type Site struct {
	Callee *ssa.Global
	// Args has the constant for each argument, or nil. One that just hands on the callee's own parameter is handsOn.
	Args []*ssa.Const
}

var handsOn = new(ssa.Const)

// Sites returns a function's calls of those that are only ever called. Any other use of one, such as a
// call through no_cfi, counts as a call that passes no constant.
func Sites(p *program.Program, f *ssa.Func) (sites []Site) {
	for v := range f.Instructions() {
		for i := range v.NumOperands() {
			c := v.Operand(i).Const
			if c == nil {
				continue
			}
			c.Globals(func(g *ssa.Global) {
				if g.Kind != ssa.GlobalFunction || !g.Defined || !p.OnlyCalled(g) {
					return
				}
				site := Site{g, make([]*ssa.Const, len(g.Params))}
				if i == 0 && v.Call != nil && v.Call.Callee == g {
					site.noteArgs(f, v)
				}
				sites = append(sites, site)
			})
		}
	}
	return sites
}

func (s Site) noteArgs(caller *ssa.Func, call *ssa.Value) {
	for i := range s.Args {
		switch arg := call.Operand(i + 1); {
		case caller.Global == s.Callee && arg == caller.Args[i]:
			s.Args[i] = handsOn
		case canStandForParam(arg.Const) && arg.Type == s.Callee.Type.Fields[i] && !isSpecial(call.Use(i+1).Attrs()):
			s.Args[i] = arg.Const
		}
	}
}

// canStandForParam reports whether a constant may take a parameter's place. It may not point to memory that
// can change, which the callee's attributes may say that it reaches only through its arguments.
func canStandForParam(c *ssa.Const) bool {
	if !canTravel(c) || c.Kind == ssa.ConstExpr || c.Typ.AddrSpace != 0 {
		return false
	}
	unchanging := true
	c.Globals(func(g *ssa.Global) { unchanging = unchanging && (g.Constant || g.Kind == ssa.GlobalFunction) })
	return unchanging
}

// isSpecial reports whether a parameter is more than a value that is handed over.
func isSpecial(a ssa.Attr) bool {
	return a&(ssa.AttrByVal|ssa.AttrPinned|ssa.AttrStructRet|ssa.AttrReturned) != 0
}

// FindConstantArgs notes the parameters for which all of some sites, which must be every call, pass one constant.
// canChange says whether a callee's body can still be changed.
func FindConstantArgs(p *program.Program, sites []Site, canChange func(*ssa.Global) bool) {
	merged := map[*ssa.Global][]*ssa.Const{}
	for _, site := range sites {
		known := merged[site.Callee]
		if known == nil {
			merged[site.Callee] = slices.Clone(site.Args)
		}
		for i, c := range known {
			switch arg := site.Args[i]; {
			case c == handsOn:
				known[i] = arg
			case arg == handsOn:
			case c == nil || arg == nil || !c.Equal(arg):
				known[i] = nil
			}
		}
	}
	for g, args := range merged {
		if !canChange(g) {
			continue
		}
		summary := *p.Summary(g, g)
		for i := range args {
			if args[i] == handsOn {
				args[i] = nil
			}
			if args[i] != nil {
				summary.Written = allowingPoison(summary.Written, i)
			}
		}
		p.Node(g).ConstantArgs = args
		p.Revise(g, &summary)
	}
}
