package link

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/llirext/verify"
)

// writer writes what the result takes from one module, and checks it on the way.
type writer struct {
	copier
	reader *text.Reader
	dom    cfg.Tree
}

func (l *linker) write(u *unit) (err error) {
	defer token.Catch(&err)
	recycled, _ := l.readers.Get().(*text.Reader)
	w := writer{copier: copier{unit: u, linker: l, output: &u.types, blockAt: -1}, reader: u.NewReader(recycled)}
	defer l.readers.Put(w.reader)
	if len(u.typeNames) > 0 {
		w.reader.OnLocal = func(offset int32) { w.locals = append(w.locals, offset) }
	}
	for _, definition := range u.ownTypes {
		w.line(definition)
	}

	w.output = &u.globals
	w.text = make([]byte, 0, len(u.Source()))
	copied := u.listed
	for s := range u.written() {
		w.symbol(s)
		copied = append(copied, u.Text(s.global))
	}

	nodes := slices.Collect(u.Nodes)
	if !u.isKept {
		nodes = u.NodesNamedBy(copied)
	}
	u.nodes.text = w.text[len(w.text):]
	w.output, w.own, w.locals = &u.nodes, nil, nil
	for _, ref := range nodes {
		w.from(ref.Offset)
		w.text = append(appendNode(w.text, u.firstNode+int64(ref.Number)), " = "...)
		w.copy(u.Source(), int(ref.Offset), int(ref.End))
		w.text = append(w.text, '\n')
	}
	return nil
}

// from notes that the next line of the output is that of an offset in the input.
func (w *writer) from(offset int32) {
	w.origins = append(w.origins, token.Origin{Offset: int32(len(w.text)), At: offset, File: w.File})
}

// line copies some whole lines, with patches.
func (w *writer) line(span token.Span, patches ...text.Patch) {
	w.from(span.Start)
	for _, patch := range patches {
		w.copy(w.Source(), int(span.Start), int(patch.Start))
		w.text, span.Start = append(w.text, patch.Text...), patch.End
	}
	w.copy(w.Source(), int(span.Start), int(span.End))
	w.text = append(w.text, '\n')
}

func (w *writer) symbol(s *symbol) {
	g := s.global
	w.own, w.named, w.locals = s, false, w.locals[:0]
	switch s.strength {
	case discarded:
		declaration := declarationOf(w.Module, g)
		w.from(g.Span.Start)
		w.copy(declaration, 0, len(declaration))
		w.text = append(w.text, '\n')
		return
	case appending:
		w.appended(s)
		return
	}
	w.check(g)
	var patches []text.Patch
	if g.Restated || g.Comdat != nil && s.name.Text != g.Name { // the word comdat alone would mean the new name
		patches = w.Restatement(g)
	}
	span := g.Span
	if g.Kind == ssa.GlobalFunction {
		w.text, span.Start = append(w.text, '\n'), w.WithOwnLines(g).Start
	}
	w.line(span, patches...)
}

// check reads a global, so that a fault is reported in the words of its input, and so that its locals are known.
func (w *writer) check(g *ssa.Global) {
	var err error
	if g.Kind == ssa.GlobalFunction && g.Defined {
		err = w.checkBody(g)
	} else {
		for _, param := range g.Params {
			w.locals = append(w.locals, param.Start)
		}
		err = verify.Global(w.Module.Module, g)
	}
	slices.Sort(w.locals)
	fault, isFault := errors.AsType[*token.Error](err)
	switch {
	case !isFault:
	case fault.Unknown && (g.Kind != ssa.GlobalFunction || len(w.typeNames) == 0): // or else its types could not be told from its values
		fault.Message += "; " + g.Ident() + " is copied unchecked"
		w.warnings = append(w.warnings, fault)
	default:
		panic(fault)
	}
}

func (w *writer) checkBody(g *ssa.Global) error {
	f, err := w.reader.Read(g)
	if err != nil {
		return err
	}
	defer f.Release()
	w.dom.Build(f)
	return verify.Func(f, &w.dom)
}

// declarationOf spells a declaration of what a definition defines.
func declarationOf(m *text.Module, g *ssa.Global) string {
	declared := &ssa.Global{Name: g.Name, Type: g.Type, AddrSpace: g.AddrSpace, Constant: g.Constant, Prototype: g.Prototype}
	declared.Visibility, declared.Convention, declared.ThreadModel, declared.HasAddrSpace = g.Visibility, g.Convention, g.ThreadModel, g.AddrSpace != 0
	if g.Type.Kind == ssa.FuncType {
		return text.Declaration(m.Module, declared)
	}
	declared.Kind = ssa.GlobalVariable
	return text.Variable(m.Module, declared, nil)
}

// join puts the result together.
func (l *linker) join() (*Result, error) {
	preamble, comdats, groups, lists := l.preamble(), l.comdatLines(), l.groupLines(), l.listLines()
	parts := []*output{&preamble}
	for _, u := range l.units {
		parts = append(parts, &u.types)
	}
	parts = append(parts, &comdats)
	for _, u := range l.units {
		parts = append(parts, &u.globals)
		l.warnings = append(l.warnings, u.warnings...)
	}
	parts = append(parts, &groups, &lists)
	for _, u := range l.units {
		parts = append(parts, &u.nodes)
	}

	size, count := 0, 0
	for _, part := range parts {
		size, count = size+len(part.text), count+len(part.origins)
	}
	if size > token.MaxSource {
		return nil, tooLarge(Name)
	}
	var whole strings.Builder
	whole.Grow(size)
	origins := make([]token.Origin, 0, count)
	for _, part := range parts {
		for _, origin := range part.origins {
			origin.Offset += int32(whole.Len())
			origins = append(origins, origin)
		}
		whole.Write(part.text)
	}
	return &Result{&token.File{Name: Name, Text: whole.String(), Origins: origins}, l.warnings, l.units[0].renamed()}, nil
}

func (o *output) printf(format string, args ...any) { o.text = fmt.Appendf(o.text, format, args...) }

// paragraph sets some lines apart from those around them, unless there are none.
func (o output) paragraph() output {
	if len(o.text) > 0 {
		o.text = slices.Insert(o.text, 0, '\n')
	}
	return o
}

func (l *linker) preamble() (o output) {
	if name := l.units[0].SourceFilename; name != "" {
		o.printf("source_filename = %s\n", name)
	}
	if l.layout != "" {
		o.printf("target datalayout = %s\n", token.Quote(l.layout))
	}
	if l.triple != "" {
		o.printf("target triple = %s\n", token.Quote(l.triple))
	}
	for _, u := range l.units {
		for _, line := range u.Asm {
			o.printf("module asm %s\n", line)
		}
	}
	return o
}

func (l *linker) comdatLines() (o output) {
	for _, u := range l.units {
		for _, own := range u.Comdats {
			if c := l.comdats[own.Name]; own.HadMember && c.unit == u && c.isUsed {
				o.printf("$%s = comdat %s\n", c.name, c.selection)
			}
		}
	}
	return o.paragraph()
}

func (l *linker) groupLines() (o output) {
	for _, line := range l.groups {
		o.printf("%s\n", line)
	}
	return o.paragraph()
}

func (l *linker) listLines() (o output) {
	for _, list := range l.lists {
		o.printf("!%s = !{%s}\n", list.name, strings.Join(list.members, ", "))
	}
	for i, node := range l.newNodes {
		o.printf("!%d = %s\n", l.firstNewNode+int64(i), node)
	}
	return o.paragraph()
}
