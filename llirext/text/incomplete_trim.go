package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/token"
)

// trimmer takes out of a fragment the uses of the metadata and the attribute groups that it does not define.
// A node that names an undefined one counts as undefined itself.
type trimmer struct {
	token.Lexer
	defined map[string]bool // by spelling: !7 or #0
	out     strings.Builder
	copied  int32
}

func withoutUndefined(fragment *token.File) (_ string, err error) {
	defer token.Catch(&err)
	t := trimmer{Lexer: fragment.Lexer(), defined: map[string]bool{}}
	t.findDefinitions()
	for t.MoveTo(0); t.Kind != token.EOF; {
		t.item()
	}
	return t.out.String() + t.Src[t.copied:], nil
}

// numbers returns a function for the lexer's skipping methods, which calls visit with each !N.
func (t *trimmer) numbers(visit func(spelling string)) func(offset int) {
	return func(offset int) {
		end := token.DigitsEnd(t.Src, offset+1)
		if t.Src[offset] == '!' && end > offset+1 {
			visit(t.Src[offset:end])
		}
	}
}

func (t *trimmer) findDefinitions() {
	users := map[string][]string{}
	for t.MoveTo(0); t.Kind != token.EOF; {
		kind, name := t.Kind, t.Text()
		t.Next()
		if kind != token.MetaID && kind != token.Group || !t.Accept('=') {
			continue
		}
		t.defined[name] = true
		if kind == token.MetaID {
			t.AcceptWord("distinct")
			t.SkipNode(t.numbers(func(used string) { users[used] = append(users[used], name) }))
		}
	}
	var work []string
	for used := range users {
		if !t.defined[used] {
			work = append(work, used)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, user := range users[work[i]] {
			if t.defined[user] {
				t.defined[user] = false
				work = append(work, user)
			}
		}
	}
}

// cut leaves out the text from an offset to the end of the last token, apart from its line breaks.
func (t *trimmer) cut(start int32) {
	t.out.WriteString(strings.TrimRight(t.Src[t.copied:start], " \t"))
	for _, c := range t.Src[start:t.PrevEnd] {
		if c == '\r' || c == '\n' {
			t.out.WriteRune(c)
		}
	}
	t.copied = t.PrevEnd
}

// item moves past one token, or past something that names metadata, which it cuts if that is not defined.
func (t *trimmer) item() {
	start, whole := t.Start, true
	check := t.numbers(func(used string) { whole = whole && t.defined[used] })
	switch {
	case t.Kind == token.Group:
		whole = t.defined[t.Text()]
		t.Next()
	case t.Kind == token.Record:
		t.Next()
		t.SkipItem(check)
	case t.atMetadataCall():
		for t.Kind != '(' {
			t.Next()
		}
		t.SkipBrackets(check)
		if !whole {
			t.skipCallEnd()
		}
	case (t.Kind == token.MetaID || t.Kind == token.Meta) && t.FollowedBy('='):
		t.Next()
		t.Next()
		t.AcceptWord("distinct")
		t.SkipNode(check)
	case t.Kind == ',' && t.FollowedBy(token.Meta):
		t.Next()
		t.attachment(check)
	case t.Kind == token.Meta:
		t.attachment(check)
	default:
		t.Next()
	}
	if !whole {
		t.cut(start)
	}
}

// attachment moves past "!name !node", or past a node that is written in place.
func (t *trimmer) attachment(check func(offset int)) {
	if !t.FollowedBy('(') {
		t.Next()
	}
	t.SkipNode(check)
}

// atMetadataCall reports whether a call starts here that only describes the code, and so can go with its metadata.
func (t *trimmer) atMetadataCall() bool {
	ahead := t.Lexer
	ahead.AcceptWord("tail")
	if !ahead.AcceptWord("call") || !ahead.AcceptWord("void") || ahead.Kind != token.Global || !ahead.FollowedBy('(') {
		return false
	}
	return strings.HasPrefix(ahead.Text(), "@llvm.dbg.") || ahead.Text() == "@llvm.experimental.noalias.scope.decl"
}

func (t *trimmer) skipCallEnd() {
	t.Accept(token.Group)
	for t.Accept(',') {
		t.attachment(nil)
	}
}
