package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Target is what a module is compiled for, given from outside its text. An empty field says nothing.
//
// The index of a module shows the target as if the text stated it. The text stays as it is, so that every
// message has its true place, until [Module.WithTarget] writes the target into the output.
type Target struct {
	// Triple replaces the module's, and brings its data layout if the module has none.
	Triple string
	// CPU and Features go to each function definition that has no "target-cpu", or no "target-features".
	CPU, Features string
}

// Parse is [Parse] for a text that is decoded already, and a module that has the target.
func (t Target) Parse(file *token.File) (*Module, error) {
	m := newModule(file)
	m.target = t
	return m.indexed()
}

// WithTarget returns what [Module.Assemble] made, with the module's target stated, and whether the input lacked any of it.
func (m *Module) WithTarget(pieces []string) (stated []string, changed bool, err error) {
	if len(m.unstated) == 0 {
		return pieces, false, nil
	}
	out := newModule(&token.File{Name: m.Name, Text: strings.Join(pieces, "")})
	out.target, out.input = m.target, m
	if err := out.index(); err != nil {
		return nil, false, err
	}
	a := assembler{m: out, replacements: out.unstated}
	return a.apply(nil), true, nil
}

// targetLines says where the text has its triple and its data layout.
type targetLines struct {
	// triple and layout are their strings, or empty.
	triple, layout token.Span
	// next is where more such lines may go.
	next int32
}

// adoptTriple gives the module its target's triple, and the data layout that goes with it.
func (x *indexer) adoptTriple() {
	m, triple := x.m, x.m.target.Triple
	if triple == "" {
		return
	}
	var added string
	state := func(key, value string, old token.Span) {
		if old == (token.Span{}) {
			added += "target " + key + " = " + token.Quote(value) + m.Newline()
		} else {
			m.unstated = append(m.unstated, replacement{Span: old, text: token.Quote(value)})
		}
	}
	if m.DataLayout == "" {
		m.DataLayout = x.targetLayout()
		if m.DataLayout != "" {
			m.Layout, _ = ssa.ParseLayout(m.DataLayout) // it is well formed
			state("datalayout", m.DataLayout, x.lines.layout)
		}
	}
	if m.Triple != triple {
		m.Triple = triple
		state("triple", triple, x.lines.triple)
	}
	if added != "" {
		m.insert(x.lines.next, added)
	}
}

// targetLayout returns the data layout of the target, or "" if that is not known.
func (x *indexer) targetLayout() string {
	if x.m.input != nil {
		return x.m.input.DataLayout
	}
	x.noteReleases()
	layout, wideMayChange := ssa.LayoutFor(x.m.target.Triple, x.m.Release)
	if wideMayChange && hasWideInteger(x.Src) { // llc uses its own layout, and may be of either release
		return ""
	}
	return layout
}

// hasWideInteger reports whether a text may name an integer type of more than 64 bits.
func hasWideInteger(text string) bool {
	for after := range strings.SplitSeq(text, "i") {
		if digits := token.DigitsEnd(after, 0); digits > 1 && token.Decimal(after[:digits]) > 64 {
			return true
		}
	}
	return false
}

// adoptProcessor gives a function definition the attributes of the target that it lacks.
func (x *indexer) adoptProcessor(h *header) {
	var added []ssa.Attribute
	add := func(name, value string) {
		if value == "" {
			return
		}
		if _, has := h.attrs.Func.Find(name); !has {
			added = append(added, ssa.Attribute{Name: name, Value: token.Quote(value)})
		}
	}
	add(`"target-cpu"`, x.m.target.CPU)
	add(`"target-features"`, x.m.target.Features)
	if added == nil {
		return
	}
	spelling := ssa.NewAttrSet(added...).String()
	h.attrs.Func = joined(h.attrs.Func, ssa.WrittenAttrSet(spelling, added))
	x.m.insert(h.attrsEnd, " "+spelling)
}

func (m *Module) insert(at int32, text string) {
	m.unstated = append(m.unstated, replacement{Span: token.Span{Start: at, End: at}, text: text})
}

// afterPreamble returns the start of the line after the preamble, which has just been read. It returns 0
// if there is no preamble, or no such line before the next definition.
func (x *indexer) afterPreamble() int32 {
	lineEnd := strings.IndexByte(x.Src[x.PrevEnd:x.Start], '\n')
	if x.PrevEnd == 0 || lineEnd < 0 {
		return 0
	}
	return x.PrevEnd + int32(lineEnd) + 1
}
