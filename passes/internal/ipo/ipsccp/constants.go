package ipsccp

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Constants is the module pass that finds the constant results and parameters which [Pass] replaces.
type Constants struct {
	program *program.Program
	sites   [][]site // by the caller's index
}

var (
	_ program.Summarizer = (*Constants)(nil)
	_ program.Barrier    = (*Constants)(nil)
)

// Prepare gives the pass its program.
func (c *Constants) Prepare(p *program.Program, _ program.Reader) {
	c.program, c.sites = p, make([][]site, len(p.Module.Globals))
}

// Summarize tells the callers of a constant result.
func (*Constants) Summarize(f *ssa.Func, s *program.Summary, _ func() *ssa.Func) {
	s.Result = constantResult(f)
}

// Arrive notes what a function's calls pass.
func (c *Constants) Arrive(f *ssa.Func) { c.sites[f.Index] = findSites(c.program, f) }

// Resolve finds the constant parameters of the functions that can still change, and whose every call was seen.
func (c *Constants) Resolve(live []program.Arrival) {
	passed := map[*ssa.Global][]*ssa.Const{}
	hasUnseenCall := map[*ssa.Global]bool{}
	for _, caller := range live {
		if caller.Opaque {
			for _, ref := range c.program.Node(caller.Global).References {
				hasUnseenCall[ref.To] = true
			}
		}
		for _, s := range c.sites[caller.Global.Index] {
			passed[s.callee] = s.meet(passed[s.callee])
		}
	}
	c.sites = nil
	for _, callee := range live {
		args, called := passed[callee.Global]
		if called && callee.Held != nil && canTakeConstants(callee.Held) && !hasUnseenCall[callee.Global] {
			c.settle(callee.Global, args)
		}
	}
}

// canTakeConstants reports whether a function's parameters may be replaced by what its calls pass.
func canTakeConstants(f *ssa.Func) bool { return knowsBody(f) && !f.Attrs.Has(ssa.AttrNullIsValid) }

// settle notes the constants that every call of a function passes, and lets the calls pass poison instead.
func (c *Constants) settle(g *ssa.Global, args []*ssa.Const) {
	summary := *c.program.Summary(g, g)
	for i := range args {
		if args[i] == handsOn {
			args[i] = nil
		}
		if args[i] != nil {
			summary.Written = allowingPoison(summary.Written, i)
		}
	}
	c.program.Node(g).ConstantArgs = args
	c.program.Revise(g, &summary)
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
	if only == nil || !canTravel(only.Const) {
		return nil
	}
	return only.Const
}

// site is a call of a function that is only ever called.
type site struct {
	callee *ssa.Global
	// args has the constant for each argument, or nil. One that just hands on the callee's own parameter is handsOn.
	args []*ssa.Const
}

var handsOn = new(ssa.Const)

// findSites returns a function's calls of those that are only ever called. Any other use of one, such as a
// call through no_cfi, counts as a call that passes no constant.
func findSites(p *program.Program, f *ssa.Func) (sites []site) {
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
				s := site{g, make([]*ssa.Const, len(g.Params))}
				if i == 0 && v.Call != nil && v.Call.Callee == g {
					s.noteArgs(f, v)
				}
				sites = append(sites, s)
			})
		}
	}
	return sites
}

func (s site) noteArgs(caller *ssa.Func, call *ssa.Value) {
	for i := range s.args {
		switch arg := call.Operand(i + 1); {
		case caller.Global == s.callee && arg == caller.Args[i]:
			s.args[i] = handsOn
		case canStandForParam(arg.Const) && arg.Type == s.callee.Type.Fields[i] && !isSpecial(call.Use(i+1).Attrs()):
			s.args[i] = arg.Const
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

// meet returns the constants that this call and those before it agree on. known is nil before the first.
func (s site) meet(known []*ssa.Const) []*ssa.Const {
	if known == nil {
		return slices.Clone(s.args)
	}
	for i, c := range known {
		switch arg := s.args[i]; {
		case c == handsOn:
			known[i] = arg
		case arg == handsOn:
		case c == nil || arg == nil || !c.Equal(arg):
			known[i] = nil
		}
	}
	return known
}
