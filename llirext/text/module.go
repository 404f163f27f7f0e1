package text

import (
	"iter"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Module is the index of a .ll file. It is safe for concurrent use.
type Module struct {
	*ssa.Module
	// DataLayout is the text of the data layout, or empty.
	DataLayout string
	// SourceFilename has its quotes, or is empty.
	SourceFilename string
	// Asm has the strings of the module's own assembly, with their quotes.
	Asm []string
	// TypeDefinitions has the text of each.
	TypeDefinitions []token.Span
	// WasCompleted is set if [Target.ParseFragment] had to change the text.
	WasCompleted bool

	src     string
	entries []entry // by the global's index
	comdats map[token.Name]*ssa.Comdat
	groups  map[int64]attrGroup
	nodes   nodeTable
	// mentions has where globals are named in other globals, in order. tupleMentions has where metadata
	// tuples name them, and debugMentions where debug info does.
	mentions, tupleMentions, debugMentions []int32
	summaries                              []token.Span
	// hasFixups is set if the text names a block from outside its function, or has a uselistorder.
	hasFixups bool

	// unstated would make the text say what target does. input is set if the text is the output of that module.
	target   Target
	unstated []replacement
	input    *Module

	// allowsInexact reports whether a decimal literal may be rounded to fit a float.
	allowsInexact func() bool
	// undeclared is not nil while a fragment is being completed.
	undeclared *undeclared
}

// entry is what the index knows about a global's text.
type entry struct {
	firstMention, endMention int32
	unknownAt                int32 // of a word in the header that llopt does not know, or 0
	headerSpans
	taken map[token.Name]int32 // the blocks that a blockaddress names, and where
}

type attrGroup struct {
	list          []ssa.Attribute
	at, unknownAt int32
	// definitions has its text. LLVM adds up the definitions of one number.
	definitions []token.Span
}

// Source returns the module's text, as UTF-8 without a byte-order mark.
func (m *Module) Source() string { return m.src }

// Text returns the text of a global.
func (m *Module) Text(g *ssa.Global) string { return m.src[g.Span.Start:g.Span.End] }

// global finds a global by its spelling, or returns nil.
func (m *Module) global(spelling string) *ssa.Global { return m.Resolve(token.NameOf(spelling[1:])) }

// globalAt finds the global that is named at an offset, or nil, and where its name ends.
func (m *Module) globalAt(offset int32) (*ssa.Global, int32) {
	l := m.Lexer()
	end := l.NameEnd(int(offset))
	return m.global(m.src[offset:end]), int32(end)
}

// NamedByMetadata yields the globals that metadata names, debug info aside.
func (m *Module) NamedByMetadata() iter.Seq[*ssa.Global] {
	return func(yield func(*ssa.Global) bool) {
		for _, at := range m.tupleMentions {
			if g, _ := m.globalAt(at); g != nil && !yield(g) {
				return
			}
		}
	}
}

func (m *Module) mentionsIn(g *ssa.Global) []int32 {
	if g.Index < 0 {
		return nil
	}
	e := &m.entries[g.Index]
	return m.mentions[e.firstMention:e.endMention]
}

// inDebugRecord reports whether the global that is named at an offset is the operand of a debug record.
func (m *Module) inDebugRecord(at int32) bool {
	const reach = 80 // bounds the look back, since a whole function may stand on one line
	before := m.src[max(at-reach, 0):at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	_, operands, found := strings.Cut(before, "#dbg_")
	if !found {
		_, operands, found = strings.Cut(before, "@llvm.dbg.")
	}
	isCode := strings.Count(operands, `"`)%2 == 0 && !strings.Contains(operands, "*/") // and not the rest of a string or a comment
	return found && isCode && !strings.Contains(operands, ")")
}

// saysAlwaysInline reports whether the rest of a line, from a call's arguments on, has alwaysinline or a group that does.
func (m *Module) saysAlwaysInline(at int32) bool {
	const reach = 4096 // a whole function may stand on one line
	line, _, _ := strings.Cut(m.src[at:min(int(at)+reach, len(m.src))], "\n")
	if strings.Contains(line, "alwaysinline") {
		return true
	}
	_, group, found := strings.Cut(line, ") #")
	digits := group[:token.DigitsEnd(group, 0)]
	return found && digits != "" && slices.Contains(m.groups[token.Decimal(digits)].list, ssa.Attribute{Name: "alwaysinline"})
}

// loader decodes the parts of a module that are read on demand.
type loader struct{ m *Module }

func (l loader) Initializer(g *ssa.Global) (_ *ssa.Const, err error) {
	defer token.Catch(&err)
	p := l.m.newParser()
	return p.initializer(g), nil
}

func (p *parser) initializer(g *ssa.Global) *ssa.Const {
	p.MoveTo(g.Body.Start)
	if g.Kind == ssa.GlobalAlias {
		return p.constant(nil)
	}
	return p.constant(g.Type)
}

func (l loader) Node(ref *ssa.Metadata) (*ssa.Node, error) { return l.m.decode(ref) }

func (l loader) References(g *ssa.Global) iter.Seq[ssa.Reference] {
	m := l.m
	return func(yield func(ssa.Reference) bool) {
		for _, at := range m.mentionsIn(g) {
			to, end := m.globalAt(at)
			if to == nil {
				continue
			}
			isCall := int(end) < len(m.src) && m.src[end] == '('
			ref := ssa.Reference{To: to, IsCall: isCall, IsAlwaysInline: isCall && to.Defined && m.saysAlwaysInline(end)}
			if (isCall || !m.inDebugRecord(at)) && !yield(ref) {
				return
			}
		}
	}
}
