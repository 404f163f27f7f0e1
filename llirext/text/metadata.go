package text

import (
	"encoding/binary"
	"sync"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// nodeTable holds a reference for each !N, and the tuples that have been decoded.
type nodeTable struct {
	chunks numberTable[*nodeChunk]
	next   uint32 // the number after the highest

	mu      sync.Mutex
	uniqued map[string]*ssa.Node
	count   uint32
}

const nodesPerChunk = 64

// nodeChunk holds consecutive numbers. One that is named but not defined has the offset of that mention.
type nodeChunk [nodesPerChunk]ssa.Metadata

// find returns the reference for a number, or nil if the file has not named it.
func (t *nodeTable) find(number int64) *ssa.Metadata {
	chunk := t.chunks.get(number / nodesPerChunk)
	if chunk == nil || number < 0 || chunk[number%nodesPerChunk].Offset == 0 {
		return nil
	}
	return &chunk[number%nodesPerChunk]
}

// mention returns the reference for a number that is named at an offset, which is not 0. It is for the index alone.
func (t *nodeTable) mention(number int64, at int32) *ssa.Metadata {
	chunk := t.chunks.get(number / nodesPerChunk)
	if chunk == nil {
		chunk = new(nodeChunk)
		t.chunks.set(number/nodesPerChunk, chunk)
	}
	ref := &chunk[number%nodesPerChunk]
	if ref.Offset == 0 {
		ref.Number, ref.Offset, t.next = uint32(number), at, max(t.next, uint32(number)+1)
	}
	return ref
}

// Nodes yields the numbered metadata of the file.
func (m *Module) Nodes(yield func(*ssa.Metadata) bool) {
	for chunk := range m.nodes.chunks.all {
		for i := range chunk {
			if chunk[i].Offset != 0 && !yield(&chunk[i]) {
				return
			}
		}
	}
}

// nodeRef reads a !N, or a node that is written in place.
func (p *parser) nodeRef() *ssa.Metadata {
	start := p.Start
	if p.Kind == token.MetaID {
		ref := p.m.nodes.find(token.Decimal(p.Text()[1:]))
		if ref == nil {
			p.Failf(start, "use of undefined metadata %s", p.Text())
		}
		p.Next()
		return ref
	}
	p.SkipNode(nil)
	if ref := p.inlineNodes[p.since(start)]; ref != nil {
		return ref
	}
	return p.inlineNodes.put(p.since(start), &ssa.Metadata{Form: ssa.MetadataInline, Offset: start})
}

// atNode reports whether a node, or a reference to one, starts here.
func (p *parser) atNode() bool {
	return p.Kind == token.MetaID || p.Kind == token.Meta || p.Kind == '!' && !p.FollowedBy(token.String)
}

// metadataString reads a !"string".
func (p *parser) metadataString() string {
	p.Expect('!')
	return "!" + p.Take(token.String, "a string")
}

// decoder reads one node, and all that it holds if it is a tuple.
type decoder struct {
	parser
	// open has the tuples of this decoding. No other goroutine may see them before all are complete.
	open map[*ssa.Metadata]*ssa.Node
}

func (m *Module) decode(ref *ssa.Metadata) (_ *ssa.Node, err error) {
	defer token.Catch(&err)
	d := decoder{parser: m.newParser()}
	d.MoveTo(ref.Offset)
	d.AcceptWord("distinct")
	if d.Kind != '!' {
		return d.node(ref), nil
	}
	m.nodes.mu.Lock()
	defer m.nodes.mu.Unlock()
	d.open = map[*ssa.Metadata]*ssa.Node{}
	n := d.node(ref)
	for each, node := range d.open {
		each.SetDecoded(node)
	}
	return n, nil
}

func (d *decoder) node(ref *ssa.Metadata) *ssa.Node {
	if n := ref.Decoded(); n != nil {
		return n
	}
	if n := d.open[ref]; n != nil {
		return n
	}
	d.descend()
	here := d.Lexer
	d.MoveTo(ref.Offset)
	n := &ssa.Node{Distinct: d.AcceptWord("distinct")}
	if d.Kind == '!' {
		d.open[ref] = n // it may refer to itself
		d.open[ref] = d.tuple(n)
		n = d.open[ref]
	} else {
		d.specialized(n)
		n = ref.SetDecoded(n)
	}
	d.Lexer = here
	d.depth--
	return n
}

// tuple reads the operands of n, and returns it or the equal tuple that came first.
func (d *decoder) tuple(n *ssa.Node) *ssa.Node {
	table := &d.m.nodes
	table.count++
	n.ID = table.count
	d.Next()
	d.Expect('{')
	var key []byte
	unique := n.Distinct
	d.List('}', func() {
		op := d.tupleOperand()
		n.Operands = append(n.Operands, op)
		unique = unique || op.Node == n
		key = appendKey(key, op)
	})
	if unique {
		return n
	}
	if table.uniqued == nil {
		table.uniqued = map[string]*ssa.Node{}
	}
	if table.uniqued[string(key)] == nil {
		table.uniqued[string(key)] = n
	}
	return table.uniqued[string(key)]
}

func appendKey(key []byte, op ssa.NodeOperand) []byte {
	text := op.Text
	switch {
	case op.Node != nil && op.Node.Kind == "":
		return binary.AppendUvarint(append(key, '{'), uint64(op.Node.ID))
	case op.Node != nil:
		return binary.AppendUvarint(append(key, '('), uint64(op.Ref.Offset))
	case op.Const != nil:
		text = op.Const.String()
	case text != "null":
		text = "!" + token.Unquote(text[1:])
	}
	return append(binary.AppendUvarint(append(key, ' '), uint64(len(text))), text...)
}

func (d *decoder) tupleOperand() ssa.NodeOperand {
	switch {
	case d.atNode():
		ref := d.nodeRef()
		return ssa.NodeOperand{Ref: ref, Node: d.node(ref)}
	case d.Kind == '!':
		return ssa.NodeOperand{Text: d.metadataString()}
	case d.AcceptWord("null"):
		return ssa.NodeOperand{Text: "null"}
	}
	return ssa.NodeOperand{Const: d.constant(d.typ())}
}

// specialized reads a node such as !DILocation(line: 3, scope: !4). The nodes that it names are not decoded.
func (d *decoder) specialized(n *ssa.Node) {
	n.Kind = d.Take(token.Meta, "a metadata node")[1:]
	d.Expect('(')
	var room [8]ssa.NodeOperand
	fields := room[:0]
	d.List(')', func() {
		var op ssa.NodeOperand
		if d.Kind == token.Label {
			label := d.Take(token.Label, "")
			op.Field = label[:len(label)-1]
		}
		start := d.Start
		if d.atNode() {
			op.Ref = d.nodeRef()
		} else {
			d.SkipItem(nil)
			for d.Kind != ',' && d.Kind != ')' {
				d.SkipItem(nil)
			}
			op.Text = d.since(start)
		}
		fields = append(fields, op)
	})
	n.Operands = append(n.Operands, fields...)
}

// NodeBound returns the number after the highest that the file gives a node.
func (m *Module) NodeBound() int64 { return int64(m.nodes.next) }
