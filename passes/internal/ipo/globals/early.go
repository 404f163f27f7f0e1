package globals

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

// Early is the module pass that finds how the input uses its variables, and tells each function's callers which of them it accesses.
type Early struct {
	survey
	unexposed int32
}

var (
	_ program.Summarizer = (*Early)(nil)
	_ program.Finisher   = (*Early)(nil)
)

// Prepare marks the constants and the unexposed variables, so that every function pass sees them.
func (e *Early) Prepare(p *program.Program, read program.Reader) {
	e.program = p
	if !p.Whole {
		return
	}
	namesVariable := func(ref ssa.Reference) bool { return variables.IsTracked(ref.To) }
	users := slices.DeleteFunc(slices.Clone(p.Order), func(g *ssa.Global) bool { return !slices.ContainsFunc(p.Node(g).References, namesVariable) })
	isRead := make([]bool, len(p.Module.Globals))
	read(users, func(g *ssa.Global, f *ssa.Func) {
		if f != nil {
			isRead[g.Index] = true
			e.noteUses(f)
		}
	})
	e.sumUp(p.InUse, func(g *ssa.Global) bool { return isRead[g.Index] })
	for _, g := range p.InUse {
		if variables.IsTracked(g) && !p.Node(g).Usage.IsExposed() {
			e.unexposed++
			g.Unexposed, g.Confined = e.unexposed, true
		}
	}
	if e.unexposed > 0 {
		e.findShared()
	}
}

// findShared finds the variables that are not confined, since a function that may be called from elsewhere leads to them.
func (e *Early) findShared() {
	p := e.program
	entries := slices.DeleteFunc(slices.Clone(p.Order), func(g *ssa.Global) bool {
		isResumed := g.Attrs.Has(ssa.AttrCoroutine)
		return g == p.Main || p.OnlyCalled(g) && !isResumed
	})
	for _, g := range p.Reached(entries) {
		g.Confined = false
	}
}

// Summarize tells the callers which of the unexposed variables a function may access, by itself or through its callees.
func (e *Early) Summarize(f *ssa.Func, _ program.Analyses, s *program.Summary, _ func() *ssa.Func) {
	if e.unexposed == 0 {
		return
	}
	accessed := &ssa.Variables{Open: !f.IsExact()}
	isUnexposed := func(g *ssa.Global) bool { return g.Unexposed != 0 }
	variables.Visit(f, isUnexposed, func(u variables.Use, _ *ssa.Value) { accessed.Add(u.Variable, u.Access()) })
	for v := range f.Instructions() {
		switch {
		case v.Call == nil:
			accessed.Open = accessed.Open || v.Volatile || v.Ordering.IsOrdered()
		case v.Call.Callee != f.Global || v.Call.Bundled:
			accessed.Include(f.VariablesOf(v))
		}
	}
	s.Variables = accessed
}
