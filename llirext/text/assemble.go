package text

import (
	"cmp"
	"slices"
	"strconv"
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

// replacement is new text for a stretch of the source.
type replacement struct {
	token.Span
	text  string
	holes []hole
	// mayNameDeleted is set if the text may name a global that is deleted.
	mayNameDeleted bool
}

// assembler puts the output together.
type assembler struct {
	m            *Module
	newline      string
	replacements []replacement
	// deleted has what is written for each global that may no longer be named.
	deleted map[*ssa.Global]string
	pieces  []string

	// What is added at the end, in the order of first use.
	groups     map[string]string // from the attributes to the #N
	groupOf    map[*ssa.AttrSet]string
	groupLines []string
	nextGroup  int64
	numbers    map[*ssa.Metadata]string
	nodes      []*ssa.Metadata
}

// Assemble returns the module's text, in pieces, with some changes applied.
func (m *Module) Assemble(c Changes) []string {
	if !c.Any() {
		return []string{m.src}
	}
	a := assembler{
		m: m, newline: m.Newline(), deleted: map[*ssa.Global]string{},
		groups: map[string]string{}, groupOf: map[*ssa.AttrSet]string{}, numbers: map[*ssa.Metadata]string{},
	}
	if m.Types.Typed {
		a.forgetMerged(c.Merged)
	}
	a.delete(&c)
	for e := range c.edits {
		a.edit(e, e.namesGlobals || len(c.Merged) > 0)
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
	if c.Sweep {
		a.sweep()
	}
	a.apply()
	a.addDefinitions(c.Declared)
	if m.hasFixups {
		x := m.newFixer(&c)
		for i, piece := range a.pieces {
			a.pieces[i] = x.fix(piece)
		}
	}
	return a.pieces
}

// forgetMerged has debug info name poison in place of the merged functions. It spells a type that their twins may no longer have.
func (a *assembler) forgetMerged(merged map[*ssa.Global]*ssa.Global) {
	for _, at := range a.m.debugMentions {
		if g, end := a.m.globalAt(at); merged[g] != nil {
			a.replace(token.Span{Start: at, End: end}, "poison")
		}
	}
}

// edit puts the new text of a function in its place, or at the end if the function is new.
func (a *assembler) edit(e *Edit, mayNameDeleted bool) {
	if e.g.Index < 0 {
		end := token.Span{Start: int32(len(a.m.src)), End: int32(len(a.m.src))}
		a.replace(end, a.newline)
		a.replacements = append(a.replacements, replacement{end, e.text + a.newline, e.holes, mayNameDeleted})
		return
	}
	g := a.m.Globals[e.g.Index]
	a.replacements = append(a.replacements, replacement{g.Span, e.text, e.holes, mayNameDeleted})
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

// apply cuts the source into pieces. A replacement that lies within another is left out.
func (a *assembler) apply() {
	a.sortReplacements()
	cuts := len(a.replacements)
	for _, r := range a.replacements {
		cuts += len(r.holes)
	}
	a.pieces = slices.Grow(a.pieces, 2*cuts+1)
	at := int32(0)
	for _, r := range a.replacements {
		if r.Start < at && r.End <= at {
			continue
		}
		a.pieces = append(a.pieces, a.m.src[at:max(r.Start, at)])
		first := len(a.pieces)
		a.fill(r.text, r.holes)
		for i := first; r.mayNameDeleted && len(a.deleted) > 0 && i < len(a.pieces); i++ {
			a.pieces[i] = a.withoutDeleted(a.pieces[i])
		}
		at = r.End
	}
	a.pieces = append(a.pieces, a.m.src[at:])
}

// fill adds a text, with a number in each hole.
func (a *assembler) fill(text string, holes []hole) {
	at := 0
	for _, h := range holes {
		if h.node != nil {
			a.pieces = append(a.pieces, text[at:h.at], a.number(h.node))
		} else {
			a.pieces = append(a.pieces, text[at:h.at], a.group(h.attrs))
		}
		at = h.at
	}
	a.pieces = append(a.pieces, text[at:])
}

func (a *assembler) number(node *ssa.Metadata) string {
	if a.numbers[node] == "" {
		a.numbers[node] = "!" + strconv.Itoa(int(a.m.nodes.next)+len(a.nodes))
		a.nodes = append(a.nodes, node)
	}
	return a.numbers[node]
}

func (a *assembler) group(set *ssa.AttrSet) string {
	if name := a.groupOf[set]; name != "" {
		return name
	}
	key := GroupMembers(set.List())
	if len(a.groups) == 0 {
		a.nextGroup = a.m.firstFreeGroup()
	}
	if a.groups[key] == "" {
		a.groups[key] = "#" + strconv.FormatInt(a.nextGroup, 10)
		a.groupLines = append(a.groupLines, "attributes "+a.groups[key]+" = { "+key+"}")
		a.nextGroup++
	}
	a.groupOf[set] = a.groups[key]
	return a.groups[key]
}

// firstFreeGroup returns a number above that of each attribute group, those included that are used but not defined.
func (m *Module) firstFreeGroup() (free int64) {
	for id := range m.groups {
		free = max(free, id+1)
	}
	for after := range strings.SplitSeq(m.src, " #") {
		id := token.Decimal(after[:token.DigitsEnd(after, 0)])
		if id < free+1<<10 { // a far higher one, as in a comment, is not reached
			free = max(free, id+1)
		}
	}
	return free
}

// addDefinitions appends the declarations, the attribute groups and the metadata that are new.
func (a *assembler) addDefinitions(declared []*ssa.Global) {
	if len(declared)+len(a.groupLines)+len(a.nodes) == 0 {
		return
	}
	a.pieces = append(a.pieces, a.newline)
	for _, g := range declared {
		p := printer{m: a.m.Module}
		if g.Kind == ssa.GlobalVariable {
			p.table(g)
		} else {
			p.declaration(g)
		}
		a.pieces = append(a.pieces, a.withoutDeleted(string(p.buf)), a.newline)
	}
	for _, line := range a.groupLines {
		a.pieces = append(a.pieces, line, a.newline)
	}
	for done := 0; done < len(a.nodes); { // a node may name further ones
		p := printer{m: a.m.Module}
		for _, ref := range a.nodes[done:] {
			n := ref.Decoded()
			p.write(a.numbers[ref], " = ")
			if n.Distinct {
				p.write("distinct ")
			}
			p.node(n)
			p.write(a.newline)
		}
		done = len(a.nodes)
		a.fill(string(p.buf), p.holes)
	}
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
