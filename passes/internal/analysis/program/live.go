package program

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Set is some globals of a module.
type Set struct {
	listed []bool
	// added has the members that the file does not declare.
	added map[*ssa.Global]bool
}

// Has reports whether a global is in the set.
func (s *Set) Has(g *ssa.Global) bool {
	if g.Index < 0 {
		return s.added[g]
	}
	return s.listed[g.Index]
}

// isDiscardable reports whether a global is one that no other module relies on.
func (p *Program) isDiscardable(g *ssa.Global) bool {
	// Deleting @0 would leave a gap in the numbers, which older releases refuse.
	keepsNumber := g.Numbered && p.Module.Release < ssa.ReleaseDebugRecords
	if !g.Defined { // the references leave out intrinsics
		return p.Linked && g.Intrinsic == ssa.NotIntrinsic && !keepsNumber
	}
	return g.Linkage.IsDiscardable() && !keepsNumber
}

// Live returns the globals that are needed. Until the program is linked, every declaration is. So is a definition that another module may
// use and cannot have a copy of, one that is pinned or that mayGo refuses, and one that a needed one names or shares
// a comdat with. references calls visit with each global that one names.
func (p *Program) Live(mayGo func(*ssa.Global) bool, references func(g *ssa.Global, visit func(*ssa.Global))) *Set {
	m := p.Module
	live := &Set{make([]bool, len(m.Globals)), map[*ssa.Global]bool{}}
	members := map[*ssa.Comdat][]*ssa.Global{}
	var work []*ssa.Global
	visit := func(g *ssa.Global) {
		switch {
		case live.Has(g):
		case g.Index < 0:
			live.added[g] = true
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
		if !p.isDiscardable(g) || !mayGo(g) {
			visit(g)
		}
	}
	for _, g := range p.Pinned {
		visit(g)
	}
	for len(work) > 0 {
		g := work[len(work)-1]
		work = work[:len(work)-1]
		references(g, visit)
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
