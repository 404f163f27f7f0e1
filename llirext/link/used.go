package link

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// marker finds the symbols that the result needs.
type marker struct {
	*linker
	work []*symbol
}

// markUsed leaves unmarked the declarations, and the definitions that any user has a copy of, that nothing uses.
func (l *linker) markUsed() {
	m := marker{linker: l}
	for _, u := range l.units {
		for _, g := range u.Globals {
			m.joinComdat(u, g)
		}
	}
	for _, u := range l.units {
		for i, g := range u.Globals {
			s := u.symbols[i]
			if u.won(g) && (s.strength == linkOnce || s.strength == weak) {
				s.isExported = l.Keep != nil && l.Keep(g.Name)
			}
			if u.isKept || u.assembly[g.Name] || u.won(g) && (s.isExported || !g.Linkage.IsDiscardable()) {
				m.mark(s)
			}
		}
		for g := range u.NamedByMetadata() {
			m.markGlobal(u, g)
		}
		for name := range u.assembly {
			if u.Lookup(token.Name{Text: name}) == nil {
				m.mark(l.external[token.Name{Text: name}])
			}
		}
	}
	for len(m.work) > 0 {
		s := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		m.follow(s)
	}
}

// joinComdat makes a global a member of its comdat, if it stays in that.
func (m *marker) joinComdat(u *unit, g *ssa.Global) {
	if g.Comdat == nil || m.lostComdat(u, g) {
		return
	}
	switch c := m.comdats[g.Comdat.Name]; {
	case u.won(g):
		c.members = append(c.members, u.symbols[g.Index])
	case c.selection == noDeduplicate && g.Kind == ssa.GlobalVariable: // the other members may rely on its contents being there
		c.members = append(c.members, u.localCopy(g, ssa.LinkagePrivate))
	}
}

// localCopy returns a local symbol for a definition that lost its name.
func (u *unit) localCopy(g *ssa.Global, linkage ssa.Linkage) *symbol {
	if u.copies == nil {
		u.copies = map[*ssa.Global]*symbol{}
	}
	if u.copies[g] == nil {
		g.SetLinkage(linkage)
		u.copies[g] = &symbol{definition: definition{u, g}, strength: strong, name: token.Name{Text: g.Name}}
	}
	return u.copies[g]
}

func (m *marker) mark(s *symbol) {
	if s != nil && !s.isUsed {
		s.isUsed, m.work = true, append(m.work, s)
	}
}

func (m *marker) markGlobal(u *unit, g *ssa.Global) {
	if g.Index >= 0 {
		m.mark(u.symbols[g.Index])
	}
}

// follow marks what a symbol needs.
func (m *marker) follow(s *symbol) {
	u, g := s.unit, s.global
	switch s.strength {
	case discarded:
		return
	case appending:
		m.gather(s)
		for _, e := range s.elements {
			e.Globals(func(named *ssa.Global) { m.markGlobal(e.unit, named) })
		}
		return
	}
	for ref := range u.Loader.References(g) {
		if g.IsAlias() && ref.To.Defined && !u.won(ref.To) { // an alias stands for the body that it was written with
			m.mark(u.localCopy(ref.To, ssa.LinkageInternal))
		} else {
			m.markGlobal(u, ref.To)
		}
	}
	if g.Comdat == nil {
		return
	}
	if c := m.comdats[g.Comdat.Name]; !c.isUsed {
		c.isUsed = true
		for _, member := range c.members {
			m.mark(member)
		}
	}
}
