package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Changes is what has been done to a module. The attribute groups and the metadata that the edits need are added with them.
type Changes struct {
	// Edits are the functions that have new text. Any may be nil.
	Edits []*Edit
	// Deleted are globals that nothing but debug info names any more. A comdat goes with its last member.
	Deleted []*ssa.Global
	// Merged has, for some of the deleted functions that are still named, the one to name instead.
	Merged map[*ssa.Global]*ssa.Global
	// Undefined are functions that become declarations.
	Undefined []*ssa.Global
	// Restated are the globals that are marked so, and that stay.
	Restated []*ssa.Global
	// Declared are the intrinsics to declare and the tables to define, from [ssa.Module.Declared].
	Declared []*ssa.Global
	// Sweep, if anything has changed, also deletes the attribute groups and the metadata that nothing names.
	Sweep bool
	// Both, if not nil, does two parts of the work, which may run at the same time.
	Both func(first, second func())
}

func (c *Changes) edits(yield func(*Edit) bool) {
	for _, e := range c.Edits {
		if e != nil && !yield(e) {
			return
		}
	}
}

// Any reports whether anything has changed.
func (c *Changes) Any() bool {
	return slices.ContainsFunc(c.Edits, func(e *Edit) bool { return e != nil }) ||
		len(c.Deleted)+len(c.Undefined)+len(c.Restated)+len(c.Declared) > 0
}

// replacement is new text for a stretch of the source: that of an edit, if there is one.
type replacement struct {
	token.Span
	text string
	edit *Edit
}

// assembler puts the output together.
type assembler struct {
	m            *Module
	newline      string
	replacements []replacement
	// deleted has what is written for each global that may no longer be named.
	deleted map[*ssa.Global]string
	// filled has the text of each edit, in pieces, with its holes filled.
	filled map[*Edit][]string
	added  additions
}

// Assemble returns the module's text, in pieces, with some changes applied.
func (m *Module) Assemble(c Changes) []string {
	if !c.Any() {
		return []string{m.src}
	}
	a := assembler{m: m, newline: m.Newline(), deleted: map[*ssa.Global]string{}, filled: map[*Edit][]string{}, added: newAdditions(m)}
	a.delete(&c)
	for e := range c.edits {
		a.edit(e)
	}
	for _, g := range c.Undefined {
		p := printer{m: m.Module}
		p.declaration(g)
		a.replace(g.Span, string(p.buf))
	}
	for _, g := range c.Restated { // an edit has the whole header, and covers these
		for _, patch := range m.Restatement(g) {
			a.replace(patch.Span, patch.Text)
		}
	}
	var unused []replacement
	var tail []string
	fill, sweep := func() { tail = a.fillAll(&c) }, func() { unused = a.unusedDefinitions() }
	a.sortReplacements()
	switch {
	case !c.Sweep:
		fill()
	case c.Both != nil:
		c.Both(fill, sweep)
	default:
		fill()
		sweep()
	}
	a.replacements = append(a.replacements, unused...)
	pieces := a.apply(tail)
	if m.hasFixups {
		x := m.newFixer(&c)
		for i, piece := range pieces {
			pieces[i] = x.fix(piece)
		}
	}
	return pieces
}

// edit puts the new text of a function in its place, or at the end if the function is new.
func (a *assembler) edit(e *Edit) {
	if e.g.Index < 0 {
		end := token.Span{Start: int32(len(a.m.src)), End: int32(len(a.m.src))}
		a.replace(end, a.newline)
		a.replacements = append(a.replacements, replacement{Span: end, edit: e})
		a.replace(end, a.newline)
		return
	}
	g := a.m.Globals[e.g.Index]
	a.replacements = append(a.replacements, replacement{Span: g.Span, edit: e})
	if e.attrs != g.Written.Func {
		a.mendAttrsComment(g, e.attrs)
	}
}

func (a *assembler) replace(at token.Span, text string) {
	a.replacements = append(a.replacements, replacement{Span: at, text: text})
}

func (a *assembler) sortReplacements() {
	slices.SortStableFunc(a.replacements, func(x, y replacement) int { return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(y.End, x.End)) })
}

// apply cuts the source into pieces, and adds some at the end. A replacement that lies within another is left out.
func (a *assembler) apply(tail []string) []string {
	a.sortReplacements()
	count := 2*len(a.replacements) + 1 + len(tail)
	for _, pieces := range a.filled {
		count += len(pieces)
	}
	pieces, at := make([]string, 0, count), int32(0)
	for _, r := range a.replacements {
		if r.Start < at && r.End <= at {
			continue
		}
		pieces = append(pieces, a.m.src[at:max(r.Start, at)], r.text)
		if r.edit != nil {
			pieces = append(pieces, a.filled[r.edit]...)
		}
		at = r.End
	}
	pieces = append(pieces, a.m.src[at:])
	return append(pieces, tail...)
}

// fillAll fills the holes of the edits, and returns the definitions that are new.
func (a *assembler) fillAll(c *Changes) (tail []string) {
	for e := range c.edits {
		pieces := a.added.fill(make([]string, 0, 2*len(e.holes)+1), e.text, e.holes)
		if len(c.Merged) > 0 || e.namesGlobals && len(a.deleted) > 0 {
			for i, piece := range pieces {
				pieces[i] = a.withoutDeleted(piece)
			}
		}
		a.filled[e] = pieces
	}
	if len(c.Declared) == 0 && a.added.isEmpty() {
		return nil
	}
	tail = []string{a.newline}
	for _, g := range c.Declared {
		p := printer{m: a.m.Module}
		if g.Kind == ssa.GlobalVariable {
			p.table(g)
		} else {
			p.declaration(g)
		}
		tail = append(tail, a.withoutDeleted(string(p.buf)), a.newline)
	}
	return a.added.appendDefinitions(tail, a.newline)
}

const attrsComment = "; Function Attrs:"

// lineBefore returns the line that ends just before an offset, with its line break, if the offset starts a line.
func (m *Module) lineBefore(at int32) (line string, start int32) {
	if at == 0 || m.src[at-1] != '\n' {
		return "", at
	}
	start = int32(strings.LastIndexByte(m.src[:at-1], '\n') + 1)
	return m.src[start:at], start
}

// mendAttrsComment rewrites the comment in which LLVM lists a function's attributes, if it has one.
func (a *assembler) mendAttrsComment(g *ssa.Global, attrs *ssa.AttrSet) {
	line, start := a.m.lineBefore(g.Span.Start)
	if !strings.HasPrefix(line, attrsComment) {
		return
	}
	text := ""
	if keywords := attrs.Without(ssa.Attribute.IsString); len(keywords.List()) > 0 {
		text = attrsComment + " " + ssa.NewAttrSet(keywords.List()...).String() + a.newline
	}
	a.replace(token.Span{Start: start, End: g.Span.Start}, text)
}
