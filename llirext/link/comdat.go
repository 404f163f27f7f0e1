package link

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// comdat is the copy of a comdat that is kept.
type comdat struct {
	place
	name, selection string
	// members are kept or dropped together, and isUsed is set once they are kept.
	members []*symbol
	isUsed  bool
}

const noDeduplicate = "nodeduplicate"

// chooseComdats decides whose copy of each comdat stays.
func (l *linker) chooseComdats() {
	l.comdats = map[string]*comdat{}
	for _, u := range l.units {
		for _, own := range u.Comdats {
			c := &comdat{place: place{u, int(own.Span.Start)}, name: own.Name, selection: own.Selection}
			switch c.selection {
			case "":
				l.failf(c.place, "use of undefined comdat $%s", c.name)
			case "noduplicates":
				c.selection = noDeduplicate
			}
			if !own.HadMember { // it has nothing to put in the place of another copy
				continue
			}
			if chosen := l.comdats[c.name]; chosen == nil || l.replaces(c, chosen) {
				l.comdats[c.name] = c
			}
		}
	}
}

// replaces reports whether a later copy of a comdat takes the place of the chosen one.
func (l *linker) replaces(later, chosen *comdat) bool {
	isAnyOrLargest := func(c *comdat) bool { return c.selection == "any" || c.selection == "largest" }
	switch {
	case later.selection == chosen.selection:
	case isAnyOrLargest(later) && isAnyOrLargest(chosen):
		later.selection, chosen.selection = "largest", "largest"
	default:
		l.failf(later.place, "$%s is %s here, and %s at %s", later.name, later.selection, chosen.selection, chosen.place)
		return false
	}
	if chosen.selection == "any" || chosen.selection == noDeduplicate {
		return false
	}
	ours, theirs := later.key(), chosen.key()
	switch {
	case ours == nil || theirs == nil:
		l.failf(later.place, "$%s is %s, so it needs a variable of that name both here and at %s", later.name, later.selection, chosen.place)
	case later.selection == "largest":
		return sizeOf(ours) > sizeOf(theirs)
	case sizeOf(ours) != sizeOf(theirs), later.selection == "exactmatch" && later.contents(ours) != chosen.contents(theirs):
		l.failf(later.place, "$%s is %s, but differs from that at %s", later.name, later.selection, chosen.place)
	}
	return false
}

// key returns the variable that a comdat is named after, or nil.
func (c *comdat) key() *ssa.Global {
	g := c.Lookup(token.NameOf(c.name))
	if g != nil && g.Kind == ssa.GlobalAlias {
		g = c.aliasee(g)
	}
	if g == nil || g.Kind != ssa.GlobalVariable {
		return nil
	}
	return g
}

// sizeOf returns the bytes of a variable. If the module's layout leaves that open, it is under the first candidate.
func sizeOf(g *ssa.Global) int64 { return g.Type.Strides()[0] }

// contents spells the tokens of an initializer.
func (u *unit) contents(g *ssa.Global) string {
	var tokens []byte
	l := token.Lexer{File: u.File, Src: u.translate(u.Source()[g.Body.Start:g.Body.End])}
	for l.MoveTo(0); l.Kind != token.EOF; l.Next() {
		tokens = append(append(tokens, l.Text()...), ' ')
	}
	return string(tokens)
}

// aliasee returns the global of its own module that an alias lies in, or nil.
func (u *unit) aliasee(alias *ssa.Global) *ssa.Global {
	for ref := range u.Loader.References(alias) {
		return ref.To
	}
	return nil
}

// lostComdat reports whether a global goes, since another module's copy of its comdat was chosen.
func (l *linker) lostComdat(u *unit, g *ssa.Global) bool {
	for range len(u.Globals) { // aliases may form a cycle
		if g == nil || !g.IsAlias() {
			break
		}
		g = u.aliasee(g)
	}
	if g == nil || g.Comdat == nil {
		return false
	}
	chosen := l.comdats[g.Comdat.Name]
	return chosen.unit != u && chosen.selection != noDeduplicate
}
