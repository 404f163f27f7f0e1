package text

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// sweeper finds the attribute groups and numbered nodes that the output still names. It looks at bytes, not tokens,
// so a string or a comment may keep one that is not needed, but none that is needed is missed.
type sweeper struct {
	m      *Module
	groups map[int64]bool
	nodes  numberTable[bool]
	added  map[*ssa.Metadata]bool
	work   []*ssa.Metadata
}

func (m *Module) newSweeper() *sweeper {
	s := &sweeper{m: m, groups: map[int64]bool{}, added: map[*ssa.Metadata]bool{}}
	s.nodes.reset(int64(len(m.src)))
	return s
}

// NodesNamedBy returns the numbered metadata that some texts name, directly or not, by number.
func (m *Module) NodesNamedBy(texts []string) (nodes []*ssa.Metadata) {
	s := m.newSweeper()
	for _, text := range texts {
		s.scanNodes(text)
	}
	s.follow()
	for ref := range m.Nodes {
		if s.nodes.get(int64(ref.Number)) {
			nodes = append(nodes, ref)
		}
	}
	return nodes
}

// unusedDefinitions returns the deletions of the attribute groups and the metadata that nothing names any more.
// The replacements must be sorted.
func (a *assembler) unusedDefinitions() (deletions []replacement) {
	m, s := a.m, a.m.newSweeper()
	all := m.definitions()
	definitions, at := all, int32(0)
	scanSource := func(end int32) {
		for len(definitions) > 0 && definitions[0].Start < end {
			s.scan(m.src[at:max(definitions[0].Start, at)])
			at, definitions = max(definitions[0].End, at), definitions[1:]
		}
		s.scan(m.src[at:max(end, at)])
	}
	for _, r := range a.replacements {
		scanSource(r.Start)
		s.scan(r.text)
		if r.edit != nil {
			s.scan(r.edit.text)
			for _, h := range r.edit.holes {
				s.mark(h.node)
			}
		}
		at = max(r.End, at)
	}
	scanSource(int32(len(m.src)))
	s.follow()
	var run token.Span
	for _, d := range all {
		if s.keeps(d) {
			continue
		}
		d = m.withLineBreaks(d, 1)
		if d.Start != run.End {
			deletions = append(deletions, replacement{Span: run})
			run.Start = d.Start
		}
		run.End = d.End
	}
	return append(deletions, replacement{Span: run})
}

// definitions returns the text of each attribute group and numbered node, in order.
func (m *Module) definitions() []token.Span {
	byStart := func(a, b token.Span) int { return int(a.Start - b.Start) }
	all := make([]token.Span, 0, len(m.groups)+len(m.nodes.chunks.dense)*nodesPerChunk)
	for _, group := range m.groups {
		all = append(all, group.definitions...)
	}
	slices.SortFunc(all, byStart) // LLVM writes the nodes next, in order, which leaves nothing to sort below
	for ref := range m.Nodes {
		if ref.Lead != 0 { // one whose start is not known stays
			all = append(all, token.Span{Start: ref.Offset - int32(ref.Lead), End: ref.End})
		}
	}
	slices.SortFunc(all, byStart)
	return all
}

// numbersAfter yields each number that follows a sigil in a text.
func numbersAfter(sigil byte, text string, yield func(int64)) {
	for i := strings.IndexByte(text, sigil); i >= 0; i = strings.IndexByte(text, sigil) {
		end := token.DigitsEnd(text, i+1)
		if end > i+1 {
			yield(token.Decimal(text[i+1 : end]))
		}
		text = text[end:]
	}
}

func (s *sweeper) scan(text string) {
	numbersAfter('#', text, func(n int64) { s.groups[n] = true })
	s.scanNodes(text)
}

func (s *sweeper) scanNodes(text string) {
	numbersAfter('!', text, func(n int64) { s.mark(s.m.nodes.find(n)) })
}

func (s *sweeper) mark(ref *ssa.Metadata) {
	switch {
	case ref == nil:
	case ref.Form != ssa.MetadataNumbered:
		if !s.added[ref] {
			s.added[ref], s.work = true, append(s.work, ref)
		}
	case !s.nodes.get(int64(ref.Number)):
		s.nodes.set(int64(ref.Number), true)
		s.work = append(s.work, ref)
	}
}

// follow marks what the marked nodes name.
func (s *sweeper) follow() {
	for len(s.work) > 0 {
		ref := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		if ref.Form == ssa.MetadataNumbered {
			s.scanNodes(s.m.src[ref.Offset:ref.End])
			continue
		}
		if n := s.m.Node(ref); n != nil {
			s.mark(n.InlinedAt)
			for _, op := range n.Operands {
				s.mark(op.Ref)
			}
		}
	}
}

// keeps reports whether the definition of a group or a node is needed.
func (s *sweeper) keeps(definition token.Span) bool {
	text := s.m.src[definition.Start:definition.End]
	if text[0] == '!' {
		return s.nodes.get(token.Decimal(text[1:token.DigitsEnd(text, 1)]))
	}
	l := s.m.Lexer()
	l.MoveTo(definition.Start)
	l.Next()
	return s.groups[token.Decimal(l.Text()[1:])]
}
