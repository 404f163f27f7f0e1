package text

import (
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// additions are the attribute groups and the metadata nodes that the output gains. They get their numbers in the order of first use.
type additions struct {
	m *Module

	groups     map[string]string // from the attributes to the #N
	groupOf    map[*ssa.AttrSet]string
	groupLines []string
	nextGroup  int64

	// nodes has each node at the index that its Number holds, and names has its !N there.
	nodes []*ssa.Metadata
	names []string
}

func newAdditions(m *Module) additions {
	return additions{m: m, groups: map[string]string{}, groupOf: map[*ssa.AttrSet]string{}}
}

func (a *additions) isEmpty() bool { return len(a.groupLines)+len(a.nodes) == 0 }

// fill appends the pieces of a text, with a number in each hole.
func (a *additions) fill(pieces []string, text string, holes []hole) []string {
	at := 0
	for _, h := range holes {
		if h.node != nil {
			pieces = append(pieces, text[at:h.at], a.name(h.node))
		} else {
			pieces = append(pieces, text[at:h.at], a.group(h.attrs))
		}
		at = h.at
	}
	return append(pieces, text[at:])
}

func (a *additions) name(node *ssa.Metadata) string {
	if int(node.Number) >= len(a.nodes) || a.nodes[node.Number] != node {
		node.Number = uint32(len(a.nodes))
		a.nodes = append(a.nodes, node)
		a.names = append(a.names, "!"+strconv.FormatInt(a.m.NodeBound()+int64(node.Number), 10))
	}
	return a.names[node.Number]
}

func (a *additions) group(set *ssa.AttrSet) string {
	if name := a.groupOf[set]; name != "" {
		return name
	}
	key := GroupMembers(set.List())
	if len(a.groups) == 0 {
		a.nextGroup = a.m.firstFreeGroup()
	}
	if a.groups[key] == "" {
		a.groups[key] = "#" + strconv.FormatInt(a.nextGroup, 10)
		a.groupLines = append(a.groupLines, "attributes "+a.groups[key]+" = { "+key+"}")
		a.nextGroup++
	}
	a.groupOf[set] = a.groups[key]
	return a.groups[key]
}

// firstFreeGroup returns a number above that of each attribute group, those included that are used but not defined.
func (m *Module) firstFreeGroup() (free int64) {
	const reach = 1 << 10 // a number that is higher by more, as one in a comment may be, is never reached
	for id := range m.groups {
		free = max(free, id+1)
	}
	for after := range strings.SplitSeq(m.src, " #") {
		id := token.Decimal(after[:token.DigitsEnd(after, 0)])
		if id < free+reach {
			free = max(free, id+1)
		}
	}
	return free
}

// appendDefinitions appends the lines that define the groups and the nodes.
func (a *additions) appendDefinitions(pieces []string, newline string) []string {
	const pieceSize = 64 << 10 // bounds what is copied as a piece grows
	for _, line := range a.groupLines {
		pieces = append(pieces, line, newline)
	}
	p := printer{m: a.m.Module, nameAdded: a.name}
	for i := 0; i < len(a.nodes); i++ { // a node may name further ones
		n := a.nodes[i].Decoded()
		p.write(a.names[i], " = ")
		if n.Distinct {
			p.write("distinct ")
		}
		p.node(n)
		p.write(newline)
		if len(p.buf) >= pieceSize {
			pieces, p.buf = append(pieces, string(p.buf)), p.buf[:0]
		}
	}
	return append(pieces, string(p.buf))
}
