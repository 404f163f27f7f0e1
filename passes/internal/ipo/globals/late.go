package globals

import (
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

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
