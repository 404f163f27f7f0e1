package ipsccp

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Constants is the module pass that finds the constant results and parameters which [Pass] replaces.
type Constants struct{ program *program.Program }

var (
	_ program.Summarizer = (*Constants)(nil)
	_ program.Barrier    = (*Constants)(nil)
)

// Prepare gives the pass its program.
func (c *Constants) Prepare(p *program.Program, _ program.Reader) { c.program = p }

// Summarize tells the callers of a constant result.
func (*Constants) Summarize(f *ssa.Func, _ program.Analyses, s *program.Summary, _ func() *ssa.Func) {
	s.Result = constantResult(f)
}

// Arrive holds nothing more than the local functions.
func (*Constants) Arrive(*ssa.Func, program.Analyses) bool { return false }

// parameter is one of a function that can still change, and whose every call was seen.
type parameter struct {
	// value is the constant that all calls so far agree on, until it varies.
	value  *ssa.Const
	varies bool
	// handedTo are the parameters that it is passed for.
	handedTo []*parameter
}

// meet takes in what one call passes, which is nil if it is no constant. It reports whether that changes anything.
func (p *parameter) meet(c *ssa.Const) bool {
	switch {
	case p.varies, c != nil && p.value != nil && c.Equal(p.value):
		return false
	case c != nil && p.value == nil:
		p.value = c
	default:
		p.value, p.varies = nil, true
	}
	return true
}

// Resolve finds the constant parameters. It starts from the hope that each is one, so a constant also goes round a cycle of calls.
func (c *Constants) Resolve(live []*ssa.Global) {
	sites, params := c.program.SitesOf(live), map[*ssa.Global][]parameter{}
	for callee := range sites {
		if held := c.program.Node(callee).Held; held != nil && knowsBody(held) && !held.Attrs.Has(ssa.AttrNullIsValid) {
			params[callee] = make([]parameter, len(callee.Params))
		}
	}
	var changed []*parameter
	for callee, own := range params {
		for _, s := range sites[callee] {
			for i, arg := range s.Args {
				if callers := params[s.Caller]; arg.Param > 0 && callers != nil {
					callers[arg.Param-1].handedTo = append(callers[arg.Param-1].handedTo, &own[i])
				} else if own[i].meet(standIn(arg.Const)) {
					changed = append(changed, &own[i])
				}
			}
		}
	}
	for len(changed) > 0 {
		from := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, to := range from.handedTo {
			if to.meet(from.value) {
				changed = append(changed, to)
			}
		}
	}
	for g, own := range params {
		c.settle(g, own)
	}
}

// standIn returns a constant if it may take a parameter's place, or else nil.
func standIn(c *ssa.Const) *ssa.Const {
	if c == nil || !c.IsContextFree() || c.Kind == ssa.ConstExpr || c.Typ.AddrSpace != 0 {
		return nil
	}
	// The summaries say which functions name an unexposed variable. Only memcpyopt hands one over.
	if namesAny(c, func(g *ssa.Global) bool { return g.Unexposed != 0 }) {
		return nil
	}
	return c
}

func namesAny(c *ssa.Const, test func(*ssa.Global) bool) (found bool) {
	c.Globals(func(g *ssa.Global) { found = found || test(g) })
	return found
}

// settle notes the constants that every call of a function passes, and lets the calls pass poison instead.
func (c *Constants) settle(g *ssa.Global, params []parameter) {
	if !slices.ContainsFunc(params, func(p parameter) bool { return p.value != nil }) {
		return
	}
	args := make([]*ssa.Const, len(params))
	for i, p := range params {
		args[i] = p.value
	}
	summary := *c.program.Summary(g, g)
	summary.Prototype = summary.With(withoutArguments(summary.Written, args, c.program.Module))
	c.program.Node(g).ConstantArgs = args
	c.program.Revise(g, &summary)
}

// withoutArguments returns the attributes of a function, or of a call of it, once constants stand for some of its parameters.
// A variable that it reached through an argument is then other memory.
func withoutArguments(list ssa.AttrList, args []*ssa.Const, m *ssa.Module) ssa.AttrList {
	for i, c := range args {
		if c == nil {
			continue
		}
		list = allowingPoison(list, i)
		if namesAny(c, func(g *ssa.Global) bool { return !g.Constant && g.Kind != ssa.GlobalFunction }) {
			list.Func = list.Func.WithArgMemMerged(m.Release)
		}
	}
	return list
}

// constantResult returns the constant that a function always returns, or nil.
func constantResult(f *ssa.Func) *ssa.Const {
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
	if only == nil || only.Const == nil || !only.Const.IsContextFree() {
		return nil
	}
	return only.Const
}
