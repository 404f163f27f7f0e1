package globals

import (
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

// survey is what the two module passes of globalopt share.
type survey struct {
	program   *program.Program
	constants []*ssa.Global
}

// noteUses keeps a function's uses of variables for [survey.sumUp].
func (s *survey) noteUses(f *ssa.Func) {
	n := s.program.Node(f.Global)
	n.Uses = n.Uses[:0]
	variables.Visit(f, variables.IsTracked, func(u variables.Use, _ *ssa.Value) { n.Uses = append(n.Uses, u) })
}

// sumUp finds how some globals use each variable among them, and makes those constants that nothing writes.
// isRead says of a function whether its uses have been noted.
func (s *survey) sumUp(globals []*ssa.Global, isRead func(*ssa.Global) bool) {
	p := s.program
	for _, g := range globals {
		if variables.IsTracked(g) {
			p.Node(g).Usage = new(variables.Usage)
		}
	}
	add := func(u variables.Use, user *ssa.Global) {
		if usage := p.Node(u.Variable).Usage; usage != nil {
			usage.Add(u, user)
		}
	}
	for _, g := range p.Pinned {
		add(variables.Use{Variable: g, Effect: pointer.Anything}, g)
	}
	for _, user := range globals {
		n := p.Node(user)
		for _, u := range n.Uses {
			add(u, user)
		}
		if n.Uses = nil; user.Kind == ssa.GlobalFunction && isRead(user) {
			continue
		}
		for _, ref := range n.References {
			add(variables.Use{Variable: ref.To, Effect: pointer.Anything}, user)
		}
	}
	for _, g := range globals {
		if variables.IsTracked(g) && !p.Node(g).Usage.Accesses(variables.Cell{}, pointer.Writes) {
			g.Constant, g.Restated = true, true
			s.constants = append(s.constants, g)
		}
	}
}

// Finish says which of the variables that stay are now constants.
func (s *survey) Finish(_ *text.Changes, live *program.Set, remark func(*ssa.Global, string)) {
	for _, g := range s.constants {
		if live.Has(g) {
			remark(g, "variable made a constant: nothing writes it")
		}
	}
}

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
		if isRead[g.Index] = f != nil; f != nil {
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

// Late is the module pass that finds how the variables are used once the functions have been optimized.
type Late struct {
	survey
	// settled has the stores that main makes before anything can read what they write.
	settled []variables.Use
}

var (
	_ program.Barrier   = (*Late)(nil)
	_ program.Inspector = (*Late)(nil)
	_ program.Finisher  = (*Late)(nil)
)

// Prepare gives the pass its program.
func (l *Late) Prepare(p *program.Program, _ program.Reader) { l.program = p }

// Arrive holds each function that uses a variable.
func (l *Late) Arrive(f *ssa.Func, analyses program.Analyses) bool {
	if f.Global == l.program.Main {
		l.settled = firstStores(f, analyses.Dom())
	}
	l.noteUses(f)
	return len(l.program.Node(f.Global).Uses) > 0
}

// Inspect notes anew the uses of a function that was not held. Its late steps may have made it name a
// variable in place of a callee that returned the address, and that is now unused.
func (l *Late) Inspect(f *ssa.Func) {
	if !l.program.Complete {
		l.noteUses(f)
	}
}

// Resolve replaces what was known about the variables.
func (l *Late) Resolve(live []*ssa.Global) {
	p := l.program
	if !p.Whole {
		return
	}
	l.sumUp(live, func(g *ssa.Global) bool { return !p.Node(g).Opaque })
	for _, store := range l.settled {
		usage := p.Node(store.Variable).Usage
		usage.Settled = append(usage.Settled, store.Cell)
	}
}

// maxFirstStores bounds the stores of main that are each compared with all of its reads.
const maxFirstStores = 64

// firstStores returns main's stores of constants to confined variables that come before all that may read their cells.
func firstStores(main *ssa.Func, dom *cfg.Tree) (first []variables.Use) {
	type access struct {
		variables.Use
		*ssa.Value
	}
	var stores, reads []access
	isConfined := func(g *ssa.Global) bool { return g.Confined }
	variables.Visit(main, isConfined, func(u variables.Use, v *ssa.Value) {
		switch {
		case u.Stored != nil && len(stores) < maxFirstStores:
			stores = append(stores, access{u, v})
		case u.Has(pointer.Reads):
			reads = append(reads, access{u, v})
		}
	})
	for _, store := range stores {
		isEarlier := func(v *ssa.Value) bool { return v == nil || !dom.Available(store.Value, v) }
		isFirst := !slices.ContainsFunc(reads, func(read access) bool {
			return read.Variable == store.Variable && read.Overlaps(store.Cell) && isEarlier(read.Value)
		})
		for v := range main.Instructions() {
			isFirst = isFirst && (v.Call == nil || main.VariablesOf(v).On(store.Variable)&ssa.Ref == 0 || !isEarlier(v))
		}
		if isFirst {
			first = append(first, store.Use)
		}
	}
	return first
}
