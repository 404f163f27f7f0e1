package llirext

import (
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// Edit is the new text of a function.
type Edit struct {
	g    *Global
	text string
	// blocks has the new spelling of each numbered block that a blockaddress names.
	blocks map[name]string
}

// Splice returns the function's text with all edits applied, or nil if there were none.
// It is the last thing to do with f.
func (f *Func) Splice() *Edit {
	if f.Edits.All == 0 {
		return nil
	}
	f.Renumber()
	edit := &Edit{g: f.Global, text: f.r.out.function(f)}
	if edit.text == f.Module.Text(f.Global) {
		return nil
	}
	for key := range f.taken {
		if label := f.r.local(key); label.state&renamed != 0 {
			if edit.blocks == nil {
				edit.blocks = map[name]string{}
			}
			edit.blocks[key] = f.Spell(label)
		}
	}
	return edit
}

// Annotated returns the function's text with a comment line before each instruction, and
// after each label, for which comment returns one.
func (f *Func) Annotated(comment func(v *Value) string) string {
	f.Renumber()
	f.r.out.comment = comment
	defer func() { f.r.out.comment = nil }()
	return f.r.out.function(f)
}

// Text returns one instruction as it is now written.
func (f *Func) Text(v *Value) string {
	s := &f.r.out
	s.start(f)
	s.instruction(v)
	s.flush()
	return string(s.buf)
}

// Renumber numbers the unnamed values of an edited function without gaps, as LLVM 14 demands.
func (f *Func) Renumber() {
	if f.Edits.All == 0 {
		return
	}
	next := int32(0)
	number := func(v *Value) {
		if v.number < 0 || v.spelling != "" || v.Type.Kind == VoidType {
			return
		}
		if v.number != next {
			v.number = next
			v.state |= renamed
		}
		next++
	}
	for _, arg := range f.Args {
		number(arg)
	}
	for b := f.entry; b != nil; b = b.next {
		number(b.label)
		for v := b.first; v != nil; v = v.next {
			number(v)
		}
	}
}

// patch replaces a stretch of the source with the name of a value, or else with text.
type patch struct {
	span
	value *Value
	text  string
}

// splicer writes a function by copying its source and patching what changed.
type splicer struct {
	f       *Func
	src     string
	buf     []byte
	pending span // source that is to be copied, and may yet grow
	open    bool // the output ends inside a line comment
	indent  string
	patches []patch
	comment func(v *Value) string
}

func (s *splicer) start(f *Func) {
	s.f, s.src, s.buf, s.pending, s.open, s.indent = f, f.Module.src, s.buf[:0], span{}, false, "  "
}

func (s *splicer) flush() {
	s.buf = append(s.buf, s.src[s.pending.start:s.pending.end]...)
	s.pending.start = s.pending.end
}

func (s *splicer) copy(start, end int32) {
	if start != s.pending.end {
		s.flush()
		s.pending.start = start
	}
	s.pending.end = end
}

func (s *splicer) write(texts ...string) {
	s.flush()
	for _, text := range texts {
		s.buf = append(s.buf, text...)
	}
	s.pending = span{}
}

func (s *splicer) name(v *Value) {
	s.write()
	s.buf = s.f.appendName(s.buf, v)
}

func (s *splicer) newLine() {
	s.write(s.f.Module.newline, s.indent)
	s.open = false
}

// separate makes sure that the source at an offset can follow what has been written.
func (s *splicer) separate(at int32) {
	if at != s.pending.end {
		rest := strings.TrimLeft(s.src[at:], " \t")
		if s.open && rest[0] != '\n' && rest[0] != '\r' {
			s.write(s.f.Module.newline)
		} else if classes[s.src[at]]&classSpace == 0 {
			s.write(" ")
		}
	}
	s.open = false
}

// patched copies a stretch of the source with s.patches applied.
func (s *splicer) patched(start, end int32) {
	byStart := func(a, b patch) int { return int(a.start - b.start) }
	if len(s.patches) > 1 && !slices.IsSortedFunc(s.patches, byStart) {
		slices.SortStableFunc(s.patches, byStart)
	}
	for _, p := range s.patches {
		s.copy(start, p.start)
		// Tokens may abut in the source, as in i32%a, but a constant needs its space.
		if p.value != nil && p.value.Const != nil && classes[s.src[p.start-1]]&className != 0 {
			s.write(" ")
		}
		if p.value != nil {
			s.name(p.value)
		} else {
			s.write(p.text)
		}
		if start = p.end; p.value != nil && classes[s.src[start]]&className != 0 {
			s.write(" ")
		}
	}
	s.copy(start, end)
	s.patches = s.patches[:0]
}

func (s *splicer) function(f *Func) string {
	s.start(f)
	s.buf = make([]byte, 0, f.TextSize()+f.TextSize()/16+64)
	for _, arg := range f.Args {
		if arg.state&renamed != 0 && arg.name.end != 0 {
			s.patches = append(s.patches, patch{span: arg.name, value: arg})
		}
	}
	s.patched(f.start, f.opening)
	s.open = f.opening != f.body.start+1
	for b := f.entry; b != nil; b = b.next {
		s.label(b)
		s.annotate(b.label)
		for v := b.first; v != nil; v = v.next {
			s.notes(v.notes)
			s.annotate(v)
			s.line(v)
		}
	}
	s.separate(f.closing)
	s.copy(f.closing, f.end)
	s.flush()
	text := unsafe.String(unsafe.SliceData(s.buf), len(s.buf))
	s.buf = nil // the text owns it now
	return text
}

func (s *splicer) annotate(v *Value) {
	if s.comment == nil {
		return
	}
	if text := s.comment(v); text != "" {
		s.write(s.f.Module.newline, "; ", text)
		s.open = true
	}
}

// line writes an instruction with the white space before it and the comment after it.
func (s *splicer) line(v *Value) {
	if v.state&(made|copied) != 0 {
		s.newLine()
		s.instruction(v)
		return
	}
	s.separate(v.lead)
	start := int32(v.Offset())
	if lead := s.src[v.lead:start]; !strings.HasSuffix(lead, "\n  ") || len(s.indent) != 2 {
		if n := strings.LastIndexByte(lead, '\n'); n >= 0 {
			s.indent = lead[n+1:]
		}
	}
	s.copy(v.lead, start)
	s.instruction(v)
	s.copy(v.body.end, v.tail)
	s.open = v.tail != v.body.end
}

func (s *splicer) instruction(v *Value) {
	start := int32(v.Offset())
	if v.state&(made|copied) != 0 && v.Type.Kind != VoidType {
		s.name(v)
		s.write(" = ")
	} else if v.state&renamed != 0 && v.name.end != 0 {
		s.patches = append(s.patches, patch{span: v.name, value: v})
	}
	if v.state&made != 0 {
		s.print(v)
		return
	}
	if v.Flags != v.oldFlags {
		s.patches = append(s.patches, patch{span: v.flagsAt, text: v.Flags.String()})
	}
	s.patchOperands(v)
	if v.state&realigned != 0 {
		s.patches = append(s.patches, patch{span: v.alignAt, text: alignment(v)})
	}
	if v.Call != nil {
		for _, cut := range v.Call.cuts {
			if s.src[cut.start-1] == ' ' {
				cut.start--
			}
			s.patches = append(s.patches, patch{span: cut})
		}
	}
	for i := range v.attached {
		if a := &v.attached[i]; a.dropped {
			s.patches = append(s.patches, patch{span: a.span})
		} else if a.made != "" {
			s.patches = append(s.patches, patch{span: span{a.nodeAt, a.end}, text: a.made})
		}
	}
	s.patched(start, v.body.end)
}

func (s *splicer) patchOperands(v *Value) {
	if v.state&reshaped != 0 {
		s.patches = append(s.patches, patch{span: v.alignAt, text: s.phiEdges(v)})
		return
	}
	for i := range v.ops {
		u := &v.ops[i]
		if u.changed || u.def.state&renamed != 0 {
			s.patches = append(s.patches, patch{span: u.span, value: u.def})
		}
		if v.Op != OpPhi {
			continue
		}
		if e := &v.Block.Preds[i]; e.changed || e.Block.label.state&renamed != 0 {
			label := span{u.labelAt, int32(s.f.r.nameEnd(int(u.labelAt)))}
			s.patches = append(s.patches, patch{span: label, value: e.Block.label})
		}
	}
	if v.Op.IsTerminator() {
		for i := range v.Block.Succs {
			if e := &v.Block.Succs[i]; e.changed || e.Block.label.state&renamed != 0 {
				s.patches = append(s.patches, patch{span: e.span, value: e.Block.label})
			}
		}
	}
	if v.state&hasLocalMD != 0 {
		s.patchWeakUses(v.body)
	}
}

// survivor returns what a debug record should name in place of v: its replacement, or
// poison if it was deleted without one.
func (f *Func) survivor(v *Value) *Value {
	for v.IsInstruction() && v.Block == nil || v.state&hidden != 0 {
		if v.forward == nil || v.state&hidden != 0 {
			return f.Poison(v.Type)
		}
		if next := v.forward; next.Block == nil && next.forward != nil && next.state&hidden == 0 { // keep the chains short
			v.forward = next.forward
		}
		v = v.forward
	}
	return v
}

func (s *splicer) patchWeakUses(in span) {
	weak := s.f.weak
	first := sort.Search(len(weak), func(i int) bool { return weak[i].start >= in.start })
	for _, w := range weak[first:] {
		if w.start >= in.end {
			break
		}
		if v := s.f.survivor(w.value); v != w.value || v.state&renamed != 0 {
			s.patches = append(s.patches, patch{span: w.span, value: v})
		}
	}
}

func (s *splicer) notes(list notes) {
	for n := list.first; n != nil; n = n.next {
		switch {
		case n.dropped:
		case n.variable != nil:
			s.newLine()
			if n.variable.isCall {
				s.write("call void @llvm.dbg.value(metadata ")
			} else {
				s.write("  #dbg_value(")
			}
			s.typed(s.f.survivor(n.value))
			s.copy(n.variable.rest.start, n.variable.rest.end)
		default:
			s.separate(n.start)
			s.patchWeakUses(n.span)
			s.patched(n.start, n.end)
			s.open = n.open
		}
	}
}

// predsColumn is where LLVM starts the comment after a label.
const predsColumn = 50

func (s *splicer) label(b *Block) {
	v := b.label
	s.notes(v.notes)
	if v.state&made != 0 {
		s.write(s.f.Module.newline, s.f.Module.newline, s.f.Spell(v)[1:], ":")
		s.open = false
		return
	}
	if v.name.end == 0 {
		return
	}
	s.separate(v.lead)
	s.copy(v.lead, v.name.start)
	width := int(v.name.end - v.name.start)
	if v.state&renamed == 0 {
		s.copy(v.name.start, v.name.end)
	} else {
		s.write()
		before := len(s.buf)
		s.buf = append(s.f.appendBareName(s.buf, v), ':')
		width = len(s.buf) - before
	}
	s.open = v.tail != v.name.end
	comment := strings.TrimLeft(s.src[v.name.end:v.tail], " \t")
	stale := b.repointed || v.state&renamed != 0 ||
		slices.ContainsFunc(b.Preds, func(e Edge) bool { return e.Block.label.state&renamed != 0 })
	if !stale || !strings.HasPrefix(comment, "; preds =") {
		s.copy(v.name.end, v.tail)
		return
	}
	const blanks = "                                                  "
	s.write(blanks[:max(predsColumn-width, 1)], "; ")
	if len(b.Preds) == 0 {
		s.write("No predecessors!")
	}
	for i, separator := len(b.Preds)-1, "preds = "; i >= 0; i, separator = i-1, ", " {
		s.write(separator)
		s.name(b.Preds[i].Block.label)
	}
}
