package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// delete removes some globals, the comdats that this leaves empty, and what still names them.
func (a *assembler) delete(globals []*ssa.Global) {
	if len(globals) == 0 {
		return
	}
	m, emptied := a.m, map[*ssa.Comdat]bool{}
	for _, g := range globals {
		a.deleted[g], emptied[g.Comdat] = true, true
		a.replace(m.withOwnLines(g), "")
	}
	for _, g := range m.Globals {
		if a.deleted[g] {
			continue
		}
		delete(emptied, g.Comdat)
		if g.Kind != ssa.GlobalFunction {
			continue
		}
		for _, at := range m.mentionsIn(g) {
			if m.inDebugRecord(at) {
				a.forget(at)
			}
		}
	}
	for _, c := range m.Comdats {
		if emptied[c] && c.Span.End != 0 {
			a.replace(m.withLineBreaks(c.Span, 2), "")
		}
	}
	for _, at := range m.debugMentions {
		a.forget(at)
	}
	for _, at := range m.summaries { // they describe the module as it was
		a.replace(m.withLineBreaks(at, 1), "")
	}
}

// forget has debug info name poison in place of the global at an offset, if that is deleted.
func (a *assembler) forget(at int32) {
	if g, end := a.m.globalAt(at); a.deleted[g] {
		a.replace(token.Span{Start: at, End: end}, "poison")
	}
}

// withoutDeleted is [assembler.forget] for all of a new text.
func (a *assembler) withoutDeleted(text string) string {
	var out strings.Builder
	l, copied := token.Lexer{File: a.m.File, Src: text}, int32(0)
	for l.MoveTo(0); l.Kind != token.EOF; l.Next() {
		if l.Kind == token.Global && a.deleted[a.m.global(l.Text())] {
			out.WriteString(text[copied:l.Start] + "poison")
			copied = l.End
		}
	}
	return out.String() + text[copied:]
}

// withOwnLines returns the text of a global, with the comments that a compiler writes above a function and the empty line below it.
func (m *Module) withOwnLines(g *ssa.Global) token.Span {
	if g.Kind != ssa.GlobalFunction {
		return m.withLineBreaks(g.Span, 1)
	}
	at := m.withLineBreaks(g.Span, 2)
	line, start := m.lineBefore(at.Start)
	if !strings.HasPrefix(line, attrsComment) {
		return at
	}
	at.Start = start
	line, start = m.lineBefore(start) // rustc names the function there
	if above, _ := m.lineBefore(start); strings.HasPrefix(line, "; ") && above != "" && strings.TrimSpace(above) == "" {
		at.Start = start
	}
	return at
}

// withLineBreaks extends a span that starts a line over as many as some line breaks that follow it.
func (m *Module) withLineBreaks(at token.Span, most int) token.Span {
	if at.Start > 0 && m.src[at.Start-1] != '\n' {
		return at
	}
	for range most {
		rest := strings.TrimPrefix(m.src[at.End:], "\r")
		if strings.HasPrefix(rest, "\n") {
			at.End = int32(len(m.src) - len(rest) + 1)
		}
	}
	return at
}
