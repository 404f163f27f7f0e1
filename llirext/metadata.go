package llirext

import "encoding/binary"

// MDKind is the kind of an instruction's metadata attachment.
type MDKind uint8

// The attachments that llopt tells apart.
const (
	MDOther MDKind = iota
	MDDebug
	MDTBAA
	MDScope
	MDNoAlias
	MDInvariant
	MDInvariantGroup
	MDNoUndef
	MDRange
	MDNonNull
	MDAlign
	// MDDereferenceable is !dereferenceable or !dereferenceable_or_null.
	MDDereferenceable
	MDProf
	MDLoop
	MDCaptures
)

func mdKindOf(word string) MDKind {
	switch word {
	case "!dbg":
		return MDDebug
	case "!tbaa":
		return MDTBAA
	case "!alias.scope":
		return MDScope
	case "!noalias":
		return MDNoAlias
	case "!invariant.load":
		return MDInvariant
	case "!invariant.group":
		return MDInvariantGroup
	case "!noundef":
		return MDNoUndef
	case "!range":
		return MDRange
	case "!nonnull":
		return MDNonNull
	case "!align":
		return MDAlign
	case "!dereferenceable", "!dereferenceable_or_null":
		return MDDereferenceable
	case "!prof":
		return MDProf
	case "!llvm.loop":
		return MDLoop
	case "!captures":
		return MDCaptures
	}
	return MDOther
}

// attachment is one ", !kind !node" of an instruction.
type attachment struct {
	span          // from the comma on; empty for one that a pass made
	nodeAt  int32 // where the node starts
	kind    MDKind
	dropped bool
	// made, if not empty, is the text of the node that a pass put in its place.
	made string
}

// Has reports whether the instruction has an attachment of a kind.
func (v *Value) Has(kind MDKind) bool { return v.mdKinds&(1<<kind) != 0 }

func (v *Value) attachment(kind MDKind) *attachment {
	for i := range v.attached {
		if a := &v.attached[i]; a.kind == kind && !a.dropped {
			return a
		}
	}
	return nil
}

// Attachment returns the node that an instruction has attached, or nil.
func (f *Func) Attachment(v *Value, kind MDKind) *Node {
	if !v.Has(kind) {
		return nil
	}
	a := v.attachment(kind)
	if a.made != "" {
		return nil
	}
	return f.r.nodes.read(a.nodeAt)
}

// Node is a metadata tuple. As in LLVM, two tuples of equal operands are the same node
// unless one is distinct. The methods of a nil *Node describe an empty tuple.
type Node struct {
	// ID is distinct for each node that one [Reader] has decoded.
	ID  uint32
	ops []nodeOperand
}

type nodeOperand struct {
	node  *Node
	text  string // of a string, or of anything that is not understood
	n     int64
	isInt bool
}

// Len returns the number of operands.
func (n *Node) Len() int {
	if n == nil {
		return 0
	}
	return len(n.ops)
}

func (n *Node) operand(i int) nodeOperand {
	if i >= n.Len() {
		return nodeOperand{}
	}
	return n.ops[i]
}

// Node returns operand i if it is a node, or nil.
func (n *Node) Node(i int) *Node { return n.operand(i).node }

// Text returns operand i if it is a string.
func (n *Node) Text(i int) string { return n.operand(i).text }

// Int returns operand i if it is an integer.
func (n *Node) Int(i int) (int64, bool) {
	op := n.operand(i)
	return op.n, op.isInt
}

// nodeTable decodes metadata on demand.
type nodeTable struct {
	p       parser
	byID    map[int64]*Node
	uniqued map[string]*Node
	count   uint32
	recent  [512]struct { // of byID
		id   int64
		node *Node
	}
}

func newNodeTable(m *Module) *nodeTable {
	return &nodeTable{p: m.newParser(), byID: map[int64]*Node{}, uniqued: map[string]*Node{}}
}

// read returns the node written or named at an offset, or nil if it cannot be decoded.
func (t *nodeTable) read(offset int32) *Node {
	src := t.p.src
	id := decimal(src[offset+1 : run(src, int(offset)+1, classDigit)])
	recent := &t.recent[uint64(id)%uint64(len(t.recent))]
	if recent.node == nil || recent.id != id || id < 0 {
		if recent.id, recent.node = id, t.byID[id]; recent.node == nil {
			recent.node = t.decode(offset)
		}
	}
	return recent.node
}

func (t *nodeTable) decode(offset int32) *Node {
	var err error // a node that cannot be read promises nothing
	defer func() {
		if err != nil {
			clear(t.byID) // it may hold nodes that are half read
			clear(t.recent[:])
		}
	}()
	defer catch(&err)
	t.p.depth = 0
	t.p.seek(offset)
	return t.node(-1)
}

// node reads a node, or a reference to one. id is its number, or -1.
func (t *nodeTable) node(id int64) *Node {
	p := &t.p
	p.descend()
	defer func() { p.depth-- }()
	if p.kind == tokMetaID {
		id := decimal(p.take(tokMetaID, "")[1:])
		if t.byID[id] == nil {
			here := p.lexer
			p.seek(p.m.metadata.get(id))
			t.byID[id] = t.node(id)
			p.lexer = here
		}
		return t.byID[id]
	}
	t.count++
	n := &Node{ID: t.count}
	if id >= 0 {
		t.byID[id] = n // it may refer to itself
	}
	distinct := p.acceptWord("distinct")
	if p.kind != '!' { // debug info
		p.skipNode(nil)
		return n
	}
	p.next()
	p.expect('{')
	var key []byte
	p.list('}', func() {
		op := t.operand()
		n.ops = append(n.ops, op)
		distinct = distinct || op.node == n
		if op.node != nil {
			key = binary.AppendUvarint(append(key, '!'), uint64(op.node.ID))
		} else {
			key = binary.AppendVarint(append(key, ' '), op.n)
			key = append(binary.AppendUvarint(key, uint64(len(op.text))), op.text...)
		}
	})
	if distinct {
		return n
	}
	if t.uniqued[string(key)] == nil {
		t.uniqued[string(key)] = n
	}
	return t.uniqued[string(key)]
}

func (t *nodeTable) operand() nodeOperand {
	p := &t.p
	switch {
	case p.kind == '!' && p.followedBy(tokString):
		p.next()
		return nodeOperand{text: Unquote(p.take(tokString, ""))}
	case p.kind == '!' || p.kind == tokMetaID || p.kind == tokMeta:
		return nodeOperand{node: t.node(-1)}
	case p.acceptWord("null"):
		return nodeOperand{}
	}
	c := p.constant(p.typ())
	if c.Kind == ConstInt && c.Big == nil {
		return nodeOperand{n: c.Signed(), text: c.Typ.name, isInt: true}
	}
	return nodeOperand{text: c.String()}
}
