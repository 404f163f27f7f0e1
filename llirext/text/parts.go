package text

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// This file serves a writer that lays out a whole module by itself, and not by the splice.

// Groups yields the attribute groups of the file, by number.
func (m *Module) Groups() iter.Seq2[int64, []ssa.Attribute] {
	return func(yield func(int64, []ssa.Attribute) bool) {
		for _, id := range slices.Sorted(maps.Keys(m.groups)) {
			if !yield(id, m.groups[id].list) {
				return
			}
		}
	}
}

// GroupMembers spells attributes as they stand in a group, each with a space after it.
func GroupMembers(list []ssa.Attribute) string {
	var members strings.Builder
	for _, attr := range list {
		if attr.Name == "align" || attr.Name == "alignstack" {
			members.WriteString(attr.Name + "=" + attr.Value + " ")
		} else {
			members.WriteString(attr.String() + " ")
		}
	}
	return members.String()
}

// GroupOffset returns where an attribute group is defined.
func (m *Module) GroupOffset(id int64) int { return int(m.groups[id].at) }

// ParseConstant reads a constant with its type, such as the Text of a field of debug info.
func (m *Module) ParseConstant(spelling string) (_ *ssa.Const, err error) {
	defer token.Catch(&err)
	p := m.newParser()
	p.Src = spelling
	p.MoveTo(0)
	return p.constant(p.typ()), nil
}

// String returns the function's text. It is whole only if no pass added metadata or function attributes.
func (e *Edit) String() string { return e.text }

// Declaration spells a function that has no body, with all of its header.
func Declaration(m *ssa.Module, g *ssa.Global) string {
	p := printer{m: m}
	p.write("declare")
	p.attachments(" ", g.Attachments.List())
	p.linkageWords(g, g.Linkage != ssa.LinkageExternal)
	p.signature(g, &g.Written, nil)
	p.clauses(g, g.GC, nil)
	return p.filled()
}

// Variable spells a global variable, an alias or an ifunc. The value is nil for a variable that is only declared.
func Variable(m *ssa.Module, g *ssa.Global, value *ssa.Const) string {
	p := printer{m: m}
	p.write(g.Ident(), " =")
	p.variableWords(g, value != nil)
	p.word(g.Type.String())
	if g.Kind == ssa.GlobalAlias {
		p.write(", ", value.String())
	} else if value != nil {
		p.word(value.Ident())
	}
	for _, clause := range [...][2]string{{"section", g.Section}, {"partition", g.Partition}} {
		if clause[1] != "" {
			p.write(", ", clause[0], " ", clause[1])
		}
	}
	if g.Comdat != nil {
		p.write(", comdat($", g.Comdat.Name, ")")
	}
	p.variableAlignment(g)
	for _, clause := range g.Clauses {
		p.write(", ", clause)
	}
	p.attachments(", ", g.Attachments.List())
	p.functionAttributes(g.Written.Func)
	return p.filled()
}

// Node spells a metadata node, without the word distinct.
func Node(m *ssa.Module, n *ssa.Node) string {
	p := printer{m: m}
	p.node(n)
	return p.filled()
}
