package text

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// headerSpans says where the parts of a header are that [Module.Restatement] writes again. Each starts where the token before it ends.
type headerSpans struct {
	// words is the linkage and what follows it: of a variable up to its type, and of a function up to its convention.
	words token.Span
	// address is a function's unnamed_addr and address space.
	address token.Span
	// align is empty if a variable has none, and comdat is zero.
	align, comdat token.Span
}

// Patch is new text for a stretch of the source.
type Patch struct {
	token.Span
	Text string
}

// Restatement returns the patches, in order, that make the header of a global say what its fields do: the linkage,
// visibility and unnamed_addr, the comdat if it had one, and whether a variable is constant and how it is aligned.
func (m *Module) Restatement(g *ssa.Global) (patches []Patch) {
	at, p := m.entries[g.Index].headerSpans, printer{m: m.Module}
	replace := func(span token.Span) {
		patches = append(patches, Patch{span, string(p.buf)})
		p.buf = p.buf[:0]
	}
	if g.Kind == ssa.GlobalFunction {
		p.linkageWords(g, g.Linkage != ssa.LinkageExternal)
		replace(at.words)
		p.addressWords(g)
		replace(at.address)
	} else {
		p.variableWords(g, g.Defined)
		replace(at.words)
		p.variableAlignment(g)
		replace(at.align)
	}
	if g.Comdat != nil {
		if g.Kind != ssa.GlobalFunction {
			p.write(",")
		}
		p.write(" comdat($", g.Comdat.Name, ")")
	}
	if at.comdat.End != 0 {
		replace(at.comdat)
	}
	slices.SortStableFunc(patches, func(a, b Patch) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	return slices.DeleteFunc(patches, func(patch Patch) bool { return patch.Text == m.src[patch.Start:patch.End] })
}
