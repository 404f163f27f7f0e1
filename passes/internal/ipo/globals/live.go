// Package globals holds the two passes that work on a module's globals rather than on a function.
//
// globaldce deletes the definitions that nothing needs. A definition is needed if another module may use it
// and cannot have a copy of its own, if metadata names it, or if a needed one names it or shares its comdat.
// The body of an available_externally function is there only to be inlined, so it becomes a declaration.
//
// globalopt makes a local variable a constant if nothing can write it.
package globals

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Liveness finds the globals that are needed.
type Liveness struct {
	Module *ssa.Module
	// Pinned are needed whatever their linkage.
	Pinned []*ssa.Global
	// MayGo says whether the pipeline may delete a definition, if its linkage allows that.
	MayGo func(g *ssa.Global) bool
	// References calls visit with each global that one names.
	References func(g *ssa.Global, visit func(*ssa.Global))
}

// Set is some globals of a module.
type Set struct {
	listed []bool
	// Added has the members that the file does not declare.
	Added map[*ssa.Global]bool
}

// Has reports whether a global is in the set.
func (s *Set) Has(g *ssa.Global) bool {
	if g.Index < 0 {
		return s.Added[g]
	}
	return s.listed[g.Index]
}

func (l *Liveness) isRoot(g *ssa.Global) bool {
	// Deleting @0 would leave a gap in the numbers, which older releases refuse.
	keepsNumber := g.Numbered && l.Module.Release < ssa.ReleaseDebugRecords
	return !g.Defined || !g.Linkage.IsDiscardable() || keepsNumber || !l.MayGo(g)
}

// Live returns the globals that are needed. Every declaration of the file is.
func (l *Liveness) Live() *Set {
	m := l.Module
	live := &Set{make([]bool, len(m.Globals)), map[*ssa.Global]bool{}}
	members := map[*ssa.Comdat][]*ssa.Global{}
	var work []*ssa.Global
	visit := func(g *ssa.Global) {
		switch {
		case live.Has(g):
		case g.Index < 0:
			live.Added[g] = true
			work = append(work, g)
		default:
			live.listed[g.Index] = true
			work = append(work, g)
		}
	}
	for _, g := range m.Globals {
		if g.Comdat != nil {
			members[g.Comdat] = append(members[g.Comdat], g)
		}
		if l.isRoot(g) {
			visit(g)
		}
	}
	for _, g := range l.Pinned {
		visit(g)
	}
	for len(work) > 0 {
		g := work[len(work)-1]
		work = work[:len(work)-1]
		l.References(g, visit)
		for _, member := range members[g.Comdat] {
			visit(member)
		}
		delete(members, g.Comdat)
	}
	return live
}

// Members returns the globals of the file that are in the set, in order.
func (s *Set) Members(m *ssa.Module) []*ssa.Global {
	return slices.DeleteFunc(slices.Clone(m.Globals), func(g *ssa.Global) bool { return !s.Has(g) })
}

// LosesBody reports whether globaldce makes a declaration of a function that is needed.
func LosesBody(g *ssa.Global) bool {
	return g.Kind == ssa.GlobalFunction && g.Defined && g.Linkage == ssa.LinkageAvailableExternally
}
