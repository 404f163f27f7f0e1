package text

import (
	"strconv"

	"github.com/llopt/llopt/llirext/ssa"
)

// printer spells the parts of a function from the IR alone.
type printer struct {
	m       *ssa.Module
	buf     []byte
	newline string
	indent  string
	// keepsSpelling has a constant that is still the input's copied from there.
	keepsSpelling bool
	// holes are where the text needs a number that only [Module.Assemble] can give.
	holes []hole
	// nameAdded, if not nil, gives that of a metadata node at once.
	nameAdded func(node *ssa.Metadata) string
	// namesGlobals is set once debug info names a global, which may yet be deleted.
	namesGlobals bool
}

// hole is the place of an added metadata node's number, or of the group for some function attributes.
type hole struct {
	at    int
	node  *ssa.Metadata
	attrs *ssa.AttrSet
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.buf = append(p.buf, text...)
	}
}

// word writes a space and a word, unless the word is empty.
func (p *printer) word(word string) {
	if word != "" {
		p.write(" ", word)
	}
}

func (p *printer) wordIf(present bool, word string) {
	if present {
		p.write(" ", word)
	}
}

func (p *printer) number(n uint64) { p.buf = strconv.AppendUint(p.buf, n, 10) }

func (p *printer) name(v *ssa.Value) {
	if v.IsConst(ssa.ConstMetadata) {
		p.metadataArg(*v.Const.Metadata)
	} else {
		p.buf = v.AppendName(p.buf)
	}
}

func (p *printer) addrSpace(space uint32) {
	p.write(" addrspace(")
	p.number(uint64(space))
	p.write(")")
}

// functionAttributes writes those of a header or a call, after a space.
func (p *printer) functionAttributes(set *ssa.AttrSet) {
	if set.IsWritten() {
		p.word(set.String())
		return
	}
	p.write(" ")
	p.holes = append(p.holes, hole{at: len(p.buf), attrs: set})
}

func (p *printer) metadata(ref *ssa.Metadata) {
	switch ref.Form {
	case ssa.MetadataAdded:
		if p.nameAdded != nil {
			p.write(p.nameAdded(ref))
		} else {
			p.holes = append(p.holes, hole{at: len(p.buf), node: ref})
		}
	case ssa.MetadataInline:
		p.inlineNode(ref)
	default:
		p.write("!")
		p.number(uint64(ref.Number))
	}
}

func (p *printer) inlineNode(ref *ssa.Metadata) {
	if n := p.m.Node(ref); n != nil {
		p.node(n)
		return
	}
	l := p.m.Lexer() // what cannot be decoded is copied
	l.MoveTo(ref.Offset)
	l.SkipNode(nil)
	p.write(l.Src[ref.Offset:l.PrevEnd])
}

func (p *printer) node(n *ssa.Node) {
	open, closing := "(", ")"
	if n.Kind == "" {
		open, closing = "{", "}"
	}
	p.write("!", n.Kind, open)
	for i, op := range n.Operands {
		if i > 0 {
			p.write(", ")
		}
		if op.Field != "" {
			p.write(op.Field, ": ")
		}
		switch {
		case op.Ref != nil:
			p.metadata(op.Ref)
		case op.Const != nil:
			p.write(op.Const.String())
		default:
			p.write(op.Text)
		}
	}
	if n.InlinedAt != nil {
		p.write(", inlinedAt: ")
		p.metadata(n.InlinedAt)
	}
	p.write(closing)
}

// attachments writes each attachment after a separator.
func (p *printer) attachments(separator string, list []ssa.Attachment) {
	for _, a := range list {
		p.write(separator, "!", a.Name, " ")
		p.metadata(a.Node)
	}
}

func (p *printer) location(loc *ssa.Metadata) {
	if loc != nil {
		p.write(", !dbg ")
		p.metadata(loc)
	}
}

func (p *printer) metadataArg(arg ssa.MetadataArg) {
	switch {
	case arg.Node != nil:
		p.metadata(arg.Node)
		return
	case arg.IsList:
		p.write("!DIArgList(")
	}
	p.write(arg.String)
	for i, w := range arg.Values {
		if i > 0 {
			p.write(", ")
		}
		w = w.Current()
		if w.Const != nil {
			p.write(w.Const.Typ.String(), " ")
		} else {
			p.write(w.Value.Type.String(), " ")
		}
		p.weakName(w)
	}
	if arg.IsList {
		p.write(")")
	}
}

func (p *printer) weakName(w ssa.WeakUse) {
	if w.Const == nil {
		p.name(w.Value)
		return
	}
	p.buf = w.Const.AppendIdent(p.buf)
	p.noteGlobals(w.Const)
}

func (p *printer) noteGlobals(c *ssa.Const) {
	c.Globals(func(*ssa.Global) { p.namesGlobals = true })
}

// record writes a debug record, or the call that stands for one.
func (p *printer) record(n *ssa.Note) {
	if n.Site == nil {
		p.write("  #dbg_", n.Kind, "(")
		for i := range n.NumArgs() {
			p.metadataArg(n.Arg(i))
			p.write(", ")
		}
		p.metadata(n.Loc)
		p.write(")")
		return
	}
	p.tailMarker(n.Site)
	p.write("call void @llvm.dbg.", n.Kind, "(")
	for i := range n.NumArgs() {
		if i > 0 {
			p.write(", ")
		}
		if !n.Arg(i).IsPlain {
			p.write("metadata ")
		}
		p.metadataArg(n.Arg(i))
	}
	p.write(")")
	p.functionAttributes(n.Site.Attrs.Func)
	p.location(n.Loc)
}

// filled returns the text, with function attributes in place of their groups. An added node has no number yet, and shows as !?.
func (p *printer) filled() string {
	var text []byte
	at := 0
	for _, h := range p.holes {
		text = append(text, p.buf[at:h.at]...)
		if h.node != nil {
			text = append(text, "!?"...)
		}
		text, at = append(text, h.attrs.String()...), h.at
	}
	return string(append(text, p.buf[at:]...))
}

// Instruction spells one instruction.
func Instruction(f *ssa.Func, v *ssa.Value) string {
	p := printer{m: f.Module, newline: "\n", indent: "  "}
	p.instruction(v)
	return p.filled()
}

// Print returns a function as it is spelled from the IR alone, without the comments and the spacing of its source.
func Print(f *ssa.Func) *Edit {
	f.Renumber()
	p := printer{m: f.Module, newline: f.Module.Newline(), indent: "  "}
	p.header(f)
	for b := range f.Blocks() {
		p.write(p.newline)
		p.buf = b.Label().AppendBareName(p.buf)
		p.write(":")
		for v := range b.Instructions() {
			for n := range v.Notes() {
				if n.Kind != "" {
					p.write(p.newline, p.indent)
					p.record(n)
				}
			}
			p.write(p.newline, p.indent)
			p.instruction(v)
		}
	}
	p.write(p.newline, "}")
	return p.edit(f)
}
