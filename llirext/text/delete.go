package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// delete removes the globals that go, and mends what still names them. It also removes the comdats that have lost their last member.
func (a *assembler) delete(c *Changes) {
	m := a.m
	if m.Types.Typed {
		a.forgetRetyped(c)
	}
	for _, g := range c.Deleted {
		a.deleted[g] = "poison"
		a.replace(m.WithOwnLines(g), "")
	}
	for g, twin := range c.Merged {
		a.deleted[g] = twin.Ident()
	}
	a.deleteComdats()
	if len(a.deleted) == 0 {
		return
	}
	for _, g := range m.Globals {
		if a.deleted[g] != "" || g.Kind != ssa.GlobalFunction && len(c.Merged) == 0 {
			continue
		}
		for _, at := range m.mentionsIn(g) {
			if len(c.Merged) > 0 || m.inDebugRecord(at) {
				a.forget(at)
			}
		}
	}
	for _, at := range m.debugMentions {
		a.forget(at)
	}
	for _, at := range m.summaries { // they describe the module as it was
		a.replace(m.withLineBreaks(at, 1), "")
	}
}

// forgetRetyped has debug info name poison in place of the functions whose type has changed, since it spells a pointer to the old one.
// The merged functions count too: the twin that stays may no longer have their type.
func (a *assembler) forgetRetyped(c *Changes) {
	retyped := map[*ssa.Global]bool{}
	for e := range c.edits {
		if i := e.g.Index; i >= 0 && e.g.Type != a.m.Globals[i].Type {
			retyped[a.m.Globals[i]] = true
		}
	}
	for _, at := range a.m.debugMentions {
		if g, end := a.m.globalAt(at); retyped[g] || c.Merged[g] != nil {
			a.replace(token.Span{Start: at, End: end}, "poison")
		}
	}
}

func (a *assembler) deleteComdats() {
	hasMember := map[*ssa.Comdat]bool{}
	for _, g := range a.m.Globals {
		if g.Comdat != nil && a.deleted[g] == "" {
			hasMember[g.Comdat] = true
		}
	}
	for _, c := range a.m.Comdats {
		if !hasMember[c] && c.HadMember && c.Span.End != 0 {
			a.replace(a.m.withLineBreaks(c.Span, 2), "")
		}
	}
}

// forget replaces the global that is named at an offset, if that is deleted.
func (a *assembler) forget(at int32) {
	if g, end := a.m.globalAt(at); a.deleted[g] != "" {
		a.replace(token.Span{Start: at, End: end}, a.deleted[g])
	}
}

// withoutDeleted is [assembler.forget] for all of a new text.
func (a *assembler) withoutDeleted(text string) string {
	var out strings.Builder
	l, copied := token.Lexer{File: a.m.File, Src: text}, 0
	l.Globals(func(start, end int) {
		if now := a.deleted[a.m.global(text[start:end])]; now != "" {
			out.WriteString(text[copied:start] + now)
			copied = end
		}
	})
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// WithOwnLines returns the text of a global, with the comments that a compiler writes above a function and the empty line below it.
func (m *Module) WithOwnLines(g *ssa.Global) token.Span {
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
