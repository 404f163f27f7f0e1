package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// withOrphansDeclared returns the fragment with a declaration in place of each orphan: an alias or an ifunc that
// leads to a global which the fragment does not define. LLVM allows no such alias.
func (m *Module) withOrphansDeclared() (string, error) {
	orphans, uses := m.orphans()
	var out strings.Builder
	copied := int32(0)
	for _, g := range m.Globals {
		target := orphans[g]
		if target == nil {
			continue
		}
		// Two declarations are two objects, so a store to one would not be seen in the other.
		if g.Type.Kind != ssa.FuncType && uses[target] > 1 {
			return "", m.Errorf(g.Offset(), "%s shares its memory with %s, which the fragment uses and does not define: paste that definition too", g.Ident(), target.Ident())
		}
		out.WriteString(m.src[copied:g.Span.Start] + externalDeclaration(g))
		out.WriteString(strings.Repeat(m.Newline(), strings.Count(m.Text(g), "\n")))
		copied = g.Span.End
	}
	return out.String() + m.src[copied:], nil
}

// orphans returns the target of each orphan, and how often each global is named.
func (m *Module) orphans() (targets map[*ssa.Global]*ssa.Global, uses map[*ssa.Global]int) {
	targets, uses = map[*ssa.Global]*ssa.Global{}, map[*ssa.Global]int{}
	aliasesOf := map[*ssa.Global][]*ssa.Global{}
	var missing []*ssa.Global
	for _, g := range m.Globals {
		for _, at := range m.mentionsIn(g) {
			named, end := m.globalAt(at)
			if named == nil {
				named = m.undeclared.global(m, m.src[at:end])
			}
			uses[named]++
			if g.Kind != ssa.GlobalAlias {
				continue
			}
			aliasesOf[named] = append(aliasesOf[named], g)
			if !named.Defined {
				missing = append(missing, named)
			}
		}
	}
	for i := 0; i < len(missing); i++ {
		for _, alias := range aliasesOf[missing[i]] {
			if targets[alias] == nil {
				targets[alias] = missing[i]
				missing = append(missing, alias)
			}
		}
	}
	return targets, uses
}
