package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/token"
)

// NamedByAssembly returns the words of the module's own assembly and of its inline assembly. Any of them may be
// a symbol. A word that starts with an underscore, as symbols do on Mach-O, is there without it too.
func (m *Module) NamedByAssembly() map[string]bool {
	words := map[string]bool{}
	add := func(quoted string) {
		isSeparator := func(r rune) bool { return r < 0x80 && (!token.IsNameByte(byte(r)) || r == '-') }
		for word := range strings.FieldsFuncSeq(token.Unquote(quoted), isSeparator) {
			word = strings.TrimLeft(word, "$") // an immediate
			words[word], words[strings.TrimPrefix(word, "_")] = true, true
		}
	}
	for _, line := range m.Asm {
		add(line)
	}
	for _, g := range m.Funcs {
		if body := m.src[g.Body.Start:g.Body.End]; strings.Contains(body, "asm") {
			m.inlineAssembly(g.Body, add)
		}
	}
	return words
}

// inlineAssembly calls visit with the text of each piece of inline assembly in a body.
func (m *Module) inlineAssembly(body token.Span, visit func(quoted string)) {
	var ignored error // the reader reports it
	defer token.Catch(&ignored)
	l := m.Lexer()
	for l.MoveTo(body.Start); l.Start < body.End; l.Next() {
		if !l.Is("asm") {
			continue
		}
		for l.Kind == token.Word {
			l.Next()
		}
		visit(l.Text())
	}
}
