package ssa

import (
	"strings"
	"sync/atomic"

	"github.com/llopt/llopt/llirext/token"
)

// Metadata refers to a node: one that the file numbers, one that is written in place, or one that a pass made.
// [Module.Node] returns the node, so what nobody asks about, such as most debug info, is never decoded.
type Metadata struct {
	// Number is the N of !N, if the file numbers the node. For an added one it belongs to the writer of the output.
	// Offset is where it is written.
	Number uint32
	Offset int32
	// The definition of a numbered node starts Lead bytes before Offset, and ends at End.
	End  int32
	Lead uint16
	Form MetadataForm
	node atomic.Pointer[Node]
}

// MetadataForm says how a [Metadata] is written.
type MetadataForm uint8

// The forms of metadata.
const (
	// MetadataUndefined is a number that the file has not defined, at least not yet.
	MetadataUndefined MetadataForm = iota
	// MetadataNumbered is a !N of the file.
	MetadataNumbered
	// MetadataInline is written in full wherever it is used.
	MetadataInline
	// MetadataAdded is made by a pass, and gets the next free number in the output.
	MetadataAdded
)

// NewMetadata returns a reference to a node that a pass made. It is written in place unless the node is distinct.
// The node may be completed later, as long as no other goroutine sees it before.
func NewMetadata(n *Node) *Metadata {
	if n.Distinct {
		return NewNumberedMetadata(n)
	}
	ref := &Metadata{Form: MetadataInline}
	ref.node.Store(n)
	return ref
}

// NewNumberedMetadata is [NewMetadata] for a node that is used often enough to be worth a number.
func NewNumberedMetadata(n *Node) *Metadata {
	ref := &Metadata{Form: MetadataAdded}
	ref.node.Store(n)
	return ref
}

// Decoded returns the node if it has been decoded or was made, or else nil.
func (ref *Metadata) Decoded() *Node { return ref.node.Load() }

// SetDecoded is for a [Loader], which decodes the node. It returns the first that was set.
func (ref *Metadata) SetDecoded(n *Node) *Node {
	ref.node.CompareAndSwap(nil, n)
	return ref.node.Load()
}

// Node returns the node that a reference stands for. It is nil for a nil reference, and for a
// node that cannot be read, which promises nothing.
func (m *Module) Node(ref *Metadata) *Node {
	if ref == nil {
		return nil
	}
	if n := ref.node.Load(); n != nil {
		return n
	}
	n, _ := m.Loader.Node(ref)
	return n
}

// Node is a metadata tuple, or a specialized node such as a !DILocation. As in LLVM, two tuples of the file that
// have equal operands are the same Node unless one is distinct. The methods of a nil *Node describe an empty tuple.
type Node struct {
	// ID is distinct for each tuple of the file. It varies between runs: hash it, never order by it.
	ID       uint32
	Distinct bool
	// Kind is empty for a tuple, or else a name such as DILocation.
	Kind     string
	Operands []NodeOperand
	// InlinedAt is one more field of a DILocation that a pass made, so that it can share the others with the original.
	InlinedAt *Metadata
}

// NodeOperand is an operand of a tuple, or a field of a specialized node.
type NodeOperand struct {
	// Field is the name of a field, or empty.
	Field string
	// Ref is set if the operand is a node. In a tuple of the file, Node is too.
	Ref  *Metadata
	Node *Node
	// Const is set if it is a constant with its type.
	Const *Const
	// Text spells anything else: !"a string", null, 42, DW_OP_deref, DIFlagA | DIFlagB.
	Text string
}

// Len returns the number of operands.
func (n *Node) Len() int {
	if n == nil {
		return 0
	}
	return len(n.Operands)
}

// Operand returns operand i, or an empty one past the end.
func (n *Node) Operand(i int) NodeOperand {
	if i >= n.Len() {
		return NodeOperand{}
	}
	return n.Operands[i]
}

// Field returns the field of a name, or an empty one.
func (n *Node) Field(name string) NodeOperand {
	for i := range n.Len() {
		if n.Operands[i].Field == name {
			return n.Operands[i]
		}
	}
	return NodeOperand{}
}

// Node returns operand i of a tuple if it is a node, or nil.
func (n *Node) Node(i int) *Node {
	if i >= n.Len() || n.Operands[i].Ref == nil {
		return nil
	}
	if op := &n.Operands[i]; op.Node != nil {
		return op.Node
	}
	return n.Operands[i].Ref.Decoded()
}

// Text returns operand i if it is a string.
func (n *Node) Text(i int) string {
	if quoted, ok := strings.CutPrefix(n.Operand(i).Text, "!"); ok {
		return token.Unquote(quoted)
	}
	return ""
}

// Int returns operand i if it is an integer constant.
func (n *Node) Int(i int) (int64, bool) {
	if i >= n.Len() {
		return 0, false
	}
	c := n.Operands[i].Const
	if c == nil || c.Kind != ConstInt || c.Big != nil {
		return 0, false
	}
	return c.Signed(), true
}
