package text

import (
	"slices"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Edit is the new text of a function.
type Edit struct {
	g     *ssa.Global
	text  string
	holes []hole
	// attrs are the function's own attributes.
	attrs        *ssa.AttrSet
	namesGlobals bool
	// blocks has the new spelling of each numbered block that a blockaddress names.
	blocks map[token.Name]string
}

// Global returns the function that the edit is for.
func (e *Edit) Global() *ssa.Global { return e.g }

// edit hands the text over.
func (p *printer) edit(f *ssa.Func) *Edit {
	text := string(p.buf)
	e := &Edit{g: f.Global, text: text, holes: p.holes, attrs: f.Written.Func, namesGlobals: p.namesGlobals}
	for key, b := range f.Addressed {
		if b.Label().IsRenamed() {
			if e.blocks == nil {
				e.blocks = map[token.Name]string{}
			}
			e.blocks[key] = f.Spell(b.Label())
		}
	}
	return e
}

// buffers lets each text be written in memory that is already there, and then take exactly as much as it needs.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Splice returns the function's text with all edits applied, or nil if there were none.
func Splice(f *ssa.Func) *Edit {
	if f.Edits.All == 0 {
		return nil
	}
	buf := buffers.Get().(*[]byte)
	s := splice(f, slices.Grow(*buf, int(f.Span.End-f.Span.Start)), nil)
	e := s.edit(f)
	*buf = s.buf[:0]
	buffers.Put(buf)
	if len(e.holes) == 0 && e.text == s.src[f.Span.Start:f.Span.End] {
		return nil
	}
	return e
}

// Annotated returns the function's text with a comment line before each instruction, and
// after each label, for which comment returns one.
func Annotated(f *ssa.Func, comment func(v *ssa.Value) string) string {
	return splice(f, nil, comment).filled()
}

// patch replaces a stretch of the source with the name of a value, or else with a constant.
type patch struct {
	token.Span
	value    *ssa.Value
	constant *ssa.Const
}

// splicer writes a function by copying its source. An instruction whose operands have other names is
// patched, and one that has changed in any other way is printed.
type splicer struct {
	printer
	lexer   token.Lexer
	src     string
	copied  int32 // where the last copy ended, if nothing has been written since; else -1
	written int   // the length of the text at that time
	open    bool  // the output ends inside a line comment
	patches []patch
	comment func(v *ssa.Value) string
}

func splice(f *ssa.Func, buf []byte, comment func(v *ssa.Value) string) *splicer {
	f.Renumber()
	m := f.Module
	s := &splicer{printer: printer{m: m, buf: buf, newline: m.Newline(), indent: "  ", keepsSpelling: true}, lexer: m.Lexer(), src: m.Text, comment: comment}
	s.opening(f)
	for b := range f.Blocks() {
		s.label(b)
		s.annotate(b.Label())
		for v := b.First(); v != nil; v = v.Next() {
			s.notes(v)
			s.annotate(v)
			s.line(v)
		}
	}
	s.separate(f.Frame.End)
	s.copy(f.Frame.End, f.Span.End)
	return s
}

func (s *splicer) opening(f *ssa.Func) {
	brace := f.Body.Start + 1
	if !f.Restated && f.Written.Equal(&f.Global.Written) && f.Personality == f.Global.Personality && f.GC == f.Global.GC {
		for i, arg := range f.Args {
			if arg.IsRenamed() && f.Params[i].End != 0 {
				s.patches = append(s.patches, patch{Span: f.Params[i], value: arg})
			}
		}
		s.patched(f.Span.Start, brace)
	} else {
		s.header(f)
	}
	s.copy(brace, f.Frame.Start)
	s.open = f.Frame.Start != brace
}

func (s *splicer) copy(start, end int32) {
	s.buf = append(s.buf, s.src[start:end]...)
	s.copied, s.written = end, len(s.buf)
}

func (s *splicer) newLine() {
	s.write(s.newline, s.indent)
	s.open = false
}

// separate makes sure that the source at an offset can follow what has been written.
func (s *splicer) separate(at int32) {
	follows := at == s.copied && len(s.buf) == s.written
	if c := s.src[at]; !follows && c != '\n' && c != '\r' {
		rest := strings.TrimLeft(s.src[at:], " \t")
		if s.open && rest[0] != '\n' && rest[0] != '\r' {
			s.write(s.newline)
		} else if !token.IsSpace(c) {
			s.write(" ")
		}
	}
	s.open = false
}

// patched copies a stretch of the source with s.patches applied.
func (s *splicer) patched(start, end int32) {
	byStart := func(a, b patch) int { return int(a.Start - b.Start) }
	if len(s.patches) > 1 && !slices.IsSortedFunc(s.patches, byStart) {
		slices.SortStableFunc(s.patches, byStart)
	}
	for _, p := range s.patches {
		s.copy(start, p.Start)
		// Tokens may abut in the source, as in i32%a, but a constant needs its space.
		if (p.constant != nil || p.value.Const != nil) && token.IsNameByte(s.src[p.Start-1]) {
			s.write(" ")
		}
		s.weakName(ssa.WeakUse{Value: p.value, Const: p.constant})
		start = p.End
		if token.IsNameByte(s.src[start]) {
			s.write(" ")
		}
	}
	s.copy(start, end)
	s.patches = s.patches[:0]
}

// patchName has the local that is named at an offset replaced by v.
func (s *splicer) patchName(at int32, v *ssa.Value) {
	s.patches = append(s.patches, patch{Span: token.Span{Start: at, End: int32(s.lexer.NameEnd(int(at)))}, value: v})
}

func (s *splicer) annotate(v *ssa.Value) {
	if s.comment == nil {
		return
	}
	if text := s.comment(v); text != "" {
		s.write(s.newline, "; ", text)
		s.open = true
	}
}

// line writes an instruction with the white space before it and the comment after it.
func (s *splicer) line(v *ssa.Value) {
	if v.IsMade() {
		s.newLine()
		s.instruction(v)
		return
	}
	at := v.Source
	s.separate(at.Lead)
	if lead := s.src[at.Lead:at.Start]; !strings.HasSuffix(lead, "\n  ") || len(s.indent) != 2 {
		if n := strings.LastIndexByte(lead, '\n'); n >= 0 {
			s.indent = lead[n+1:]
		}
	}
	if v.IsAltered() {
		s.copy(at.Lead, at.Start)
		s.instruction(v)
		s.copy(at.End, at.Tail)
	} else {
		s.patchOperands(v)
		s.patched(at.Lead, at.Tail)
	}
	s.open = at.Tail != at.End
}

func (s *splicer) patchOperands(v *ssa.Value) {
	if v.IsRenamed() && s.src[v.Source.Start] == '%' {
		s.patchName(v.Source.Start, v)
	}
	for i := range v.NumOperands() {
		x := v.Operand(i)
		at, changed := v.Use(i).Source()
		if changed || x.IsRenamed() {
			s.patches = append(s.patches, patch{Span: at, value: x})
		}
		if v.Op != ssa.OpPhi {
			continue
		}
		e := &v.Block.Preds[i]
		if _, changed := e.Source(); changed || e.Block.Label().IsRenamed() {
			s.lexer.MoveTo(at.End) // the comma
			s.lexer.Next()
			s.patchName(s.lexer.Start, e.Block.Label())
		}
	}
	for i := 0; v.Op.IsTerminator() && i < len(v.Block.Succs); i++ {
		e := &v.Block.Succs[i]
		if at, changed := e.Source(); changed || e.Block.Label().IsRenamed() {
			s.patchName(at, e.Block.Label())
		}
	}
}

func (s *splicer) notes(v *ssa.Value) {
	if !v.HasNotes() {
		return
	}
	for n := range v.Notes() {
		if n.Span.End == 0 || !s.patchNote(n) {
			s.patches = s.patches[:0]
			s.newLine()
			s.record(n)
			continue
		}
		s.separate(n.Span.Start)
		s.patched(n.Span.Start, n.Span.End)
		s.open = n.Open
	}
}

// patchNote finds the patches for the values that a note names, and reports whether patches will do.
func (s *splicer) patchNote(n *ssa.Note) bool {
	for w := range n.Values() {
		switch now := w.Current(); {
		case w.Span.End == 0, now.Value != nil && now.Value.Type != w.Value.Type:
			return false
		case now != *w || now.Value != nil && now.Value.IsRenamed():
			s.patches = append(s.patches, patch{w.Span, now.Value, now.Const})
		case now.Const != nil:
			s.noteGlobals(now.Const)
		}
	}
	return true
}

// predsColumn is where LLVM starts the comment after a label.
const predsColumn = 50

func (s *splicer) label(b *ssa.Block) {
	v := b.Label()
	at := v.Source
	s.notes(v)
	switch {
	case v.IsMade():
		s.write(s.newline, s.newline)
		s.buf = append(v.AppendBareName(s.buf), ':')
		s.open = false
		return
	case at.End == at.Start: // it is not written
		return
	}
	s.separate(at.Lead)
	s.copy(at.Lead, at.Start)
	before := len(s.buf)
	if v.IsRenamed() {
		s.buf = append(v.AppendBareName(s.buf), ':')
	} else {
		s.copy(at.Start, at.End)
	}
	s.open = at.Tail != at.End
	comment := strings.TrimLeft(s.src[at.End:at.Tail], " \t")
	stale := b.IsRepointed() || v.IsRenamed() || slices.ContainsFunc(b.Preds, func(e ssa.Edge) bool { return e.Block.Label().IsRenamed() })
	if !stale || !strings.HasPrefix(comment, "; preds =") {
		s.copy(at.End, at.Tail)
		return
	}
	const blanks = "                                                  "
	s.write(blanks[:max(predsColumn-(len(s.buf)-before), 1)], "; ")
	if len(b.Preds) == 0 {
		s.write("No predecessors!")
	}
	separator := "preds = "
	for _, e := range slices.Backward(b.Preds) {
		s.write(separator)
		s.name(e.Block.Label())
		separator = ", "
	}
}
