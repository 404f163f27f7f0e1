package llirext

import "strings"

// Assemble returns the module's text, in pieces, with the edits of some functions applied.
// The edits are in the order of [Module.Funcs], and may be nil.
func (m *Module) Assemble(edits []*Edit) []string {
	var pieces []string
	var applied []*Edit
	at := int32(0)
	for _, e := range edits {
		if e != nil {
			pieces, applied, at = append(pieces, m.src[at:e.g.start], e.text), append(applied, e), e.g.end
		}
	}
	pieces = append(pieces, m.src[at:])
	if m.hasFixups && len(applied) > 0 {
		x := newFixer(m, applied)
		for i, piece := range pieces {
			pieces[i] = x.fix(piece)
		}
	}
	return pieces
}

// needsFixing reports whether text may have a word that reaches into a function from outside.
func needsFixing(text string) bool {
	return strings.Contains(text, "kaddress") || // it is found sooner by a rarer letter
		strings.Contains(text, "uselistorder")
}

// blockAddress reads "blockaddress(@f, %b)" up to the block's name, which is then the
// current token. It returns the function, or nil if the text is not of that form.
func (l *lexer) blockAddress() *Global {
	if !l.acceptWord("blockaddress") || !l.accept('(') || l.kind != tokGlobal {
		return nil
	}
	g := l.m.global(l.take(tokGlobal, ""))
	if !l.accept(',') || l.kind != tokLocal {
		return nil
	}
	return g
}

// findFixups notes the blocks whose address is taken.
func (m *Module) findFixups() {
	if m.hasFixups = needsFixing(m.src); !m.hasFixups {
		return
	}
	l := lexer{m: m, src: m.src}
	scan := func(start, end int32) {
		if !strings.Contains(m.src[start:end], "blockaddress") {
			return
		}
		for l.seek(start); l.start < end; l.next() {
			if g := l.blockAddress(); g != nil {
				if g.taken == nil {
					g.taken = map[name]int32{}
				}
				g.taken[nameOf(l.text()[1:])] = l.start
			}
		}
	}
	at := int32(0)
	for _, g := range m.Funcs {
		scan(at, g.end)
		at = g.end
	}
	scan(at, int32(len(m.src)))
}

// fixer mends the text that an edited function made false: the numbers of its blocks in
// blockaddress constants, and uselistorder directives.
type fixer struct {
	m     *Module
	edits map[*Global]*Edit
	// touched has the globals that an edited function names, before or after.
	touched map[*Global]bool
}

func newFixer(m *Module, edits []*Edit) *fixer {
	x := &fixer{m, map[*Global]*Edit{}, map[*Global]bool{}}
	hasOrders := strings.Contains(m.src, "uselistorder")
	for _, e := range edits {
		if x.edits[e.g] = e; !hasOrders {
			continue
		}
		for _, text := range []string{m.Text(e.g), e.text} {
			l := lexer{m: m, src: text}
			for l.seek(0); l.kind != tokEOF; l.next() {
				if l.kind == tokGlobal {
					x.touched[m.global(l.text())] = true
				}
			}
		}
	}
	return x
}

func (x *fixer) fix(piece string) string {
	if !needsFixing(piece) {
		return piece
	}
	var out strings.Builder
	l, copied := lexer{m: x.m, src: piece}, int32(0)
	replace := func(at span, text string) {
		out.WriteString(piece[copied:at.start] + text)
		copied = at.end
	}
	for l.seek(0); l.kind != tokEOF; {
		if l.is("uselistorder") || l.is("uselistorder_bb") {
			start, stale := l.start, x.isStale(l)
			if l.skipUseListOrder(); stale {
				replace(span{start, l.prevEnd}, "")
			}
			continue
		}
		if e := x.edits[l.blockAddress()]; e != nil {
			if spelling, ok := e.blocks[nameOf(l.text()[1:])]; ok {
				replace(l.span, spelling)
			}
		}
		l.next()
	}
	return out.String() + piece[copied:]
}

// isStale reports whether the edits may have changed the uses that the directive at l counts.
// Those of a local in a function that was not edited, or of a global that no edit names, have not.
func (x *fixer) isStale(l lexer) bool {
	if l.take(tokWord, "") == "uselistorder_bb" {
		return l.kind != tokGlobal || x.touched[x.m.global(l.text())]
	}
	var last kind
	var spelling string
	for l.kind != ',' && l.kind != tokEOF {
		if last, spelling = l.kind, l.text(); last == '(' || last == '[' || last == '{' || last == '<' {
			l.skipBrackets(nil)
		} else {
			l.next()
		}
	}
	return last != tokLocal && (last != tokGlobal || x.touched[x.m.global(spelling)])
}
