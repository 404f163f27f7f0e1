package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// needsFixing reports whether text may have a word that reaches into a function from outside.
func needsFixing(text string) bool {
	return strings.Contains(text, "kaddress") || // it is found sooner by a rarer letter
		strings.Contains(text, "uselistorder")
}

// blockAddress reads "blockaddress(@f, %b)" up to the block's name, which is then the
// current token. It returns the function, or nil if the text is not of that form.
func (m *Module) blockAddress(l *token.Lexer) *ssa.Global {
	if !l.AcceptWord("blockaddress") || !l.Accept('(') || l.Kind != token.Global {
		return nil
	}
	g := m.global(l.Take(token.Global, ""))
	if !l.Accept(',') || l.Kind != token.Local {
		return nil
	}
	return g
}

// findFixups notes the blocks whose address is taken.
func (m *Module) findFixups() {
	m.hasFixups = needsFixing(m.src)
	if !m.hasFixups {
		return
	}
	at := int32(0)
	for _, g := range m.Funcs {
		m.findAddresses(at, g.Span.End)
		at = g.Span.End
	}
	m.findAddresses(at, int32(len(m.src)))
}

func (m *Module) findAddresses(start, end int32) {
	if !strings.Contains(m.src[start:end], "blockaddress") {
		return
	}
	l := m.Lexer()
	for l.MoveTo(start); l.Start < end; l.Next() {
		at := l.Start
		if g := m.blockAddress(&l); g != nil && g.Index >= 0 {
			if g.Kind != ssa.GlobalFunction || !g.Defined {
				l.Failf(at, "blockaddress needs a function that is defined here, and %s is not", g.Ident())
			}
			e := &m.entries[g.Index]
			if e.taken == nil {
				e.taken = map[token.Name]int32{}
			}
			e.taken[token.NameOf(l.Text()[1:])] = l.Start
		}
	}
}

// fixer mends the text that an edited function made false: the numbers of its blocks in
// blockaddress constants, and uselistorder directives.
type fixer struct {
	m     *Module
	edits map[*ssa.Global]*Edit
	// touched has the globals that an edited function names, before or after. If all is set, any may have other uses.
	touched map[*ssa.Global]bool
	all     bool
}

func (m *Module) newFixer(c *Changes) *fixer {
	x := &fixer{m, map[*ssa.Global]*Edit{}, map[*ssa.Global]bool{}, len(c.Deleted)+len(c.Undefined) > 0}
	hasOrders := strings.Contains(m.src, "uselistorder")
	for e := range c.edits {
		x.edits[e.g] = e
		if hasOrders {
			x.touch(m.Text(e.g))
			x.touch(e.text)
		}
	}
	return x
}

func (x *fixer) touch(text string) {
	l := token.Lexer{File: x.m.File, Src: text}
	l.Globals(func(start, end int) { x.touched[x.m.global(text[start:end])] = true })
}

// fix mends a piece of text that starts and ends between tokens.
func (x *fixer) fix(piece string) string {
	if !needsFixing(piece) {
		return piece
	}
	var out strings.Builder
	l, copied := token.Lexer{File: x.m.File, Src: piece}, int32(0)
	replace := func(start, end int32, text string) {
		out.WriteString(piece[copied:start] + text)
		copied = end
	}
	for l.MoveTo(0); l.Kind != token.EOF; {
		if l.Is("uselistorder") || l.Is("uselistorder_bb") {
			start, stale := l.Start, x.isStale(l)
			l.SkipUseListOrder()
			if stale {
				replace(start, l.PrevEnd, "")
			}
			continue
		}
		if e := x.edits[x.m.blockAddress(&l)]; e != nil {
			if spelling, ok := e.blocks[token.NameOf(l.Text()[1:])]; ok {
				replace(l.Start, l.End, spelling)
			}
		}
		l.Next()
	}
	return out.String() + piece[copied:]
}

// isStale reports whether the edits may have changed the uses that the directive at l counts.
// Those of a local in a function that was not edited, or of a global that no edit names, have not.
func (x *fixer) isStale(l token.Lexer) bool {
	if l.Take(token.Word, "") == "uselistorder_bb" {
		return l.Kind != token.Global || x.all || x.touched[x.m.global(l.Text())]
	}
	var last token.Kind
	var spelling string
	for l.Kind != ',' && l.Kind != token.EOF {
		last, spelling = l.Kind, l.Text()
		if last == '(' || last == '[' || last == '{' || last == '<' {
			l.SkipBrackets(nil)
		} else {
			l.Next()
		}
	}
	return last != token.Local && (last != token.Global || x.all || x.touched[x.m.global(spelling)])
}
