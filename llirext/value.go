package llirext

import (
	"iter"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// Value is the side record of an instruction, a parameter, a constant or a label of one function.
// Its fields are for reading; [Func] has the methods that edit.
type Value struct {
	// ID is dense in the function: index slices by it, up to [Func.NumValues].
	ID    int32
	Op    Op
	state valueState
	Flags Flags
	Type  *Type
	// Block holds the instruction, or is the block that a label names. It is nil for
	// constants and parameters, and for an instruction that is not in the function.
	Block *Block
	// Const is set for a constant, and Call for a call, an invoke or a callbr.
	Const *Const
	Call  *Call
	*Shape

	ops        []Use
	uses       *Use
	prev, next *Value
	order      int64 // grows along the block; a parameter's index
	mdKinds    uint16
	alignLog   uint8 // of a load, store or alloca

	node     node        // llir's instruction
	ll       value.Value // what stands for this value in llir's operands
	attached []attachment
	forward  *Value // what replaced it, for the debug records that still name it
	text
}

type valueState uint8

const (
	made       valueState = 1 << iota // by a pass: it has no text
	copied                            // by a pass: it shares the text of another
	renamed                           // its name in the output is not its name in the input
	reshaped                          // a phi that gained or lost edges
	realigned                         // its alignment is not the one written
	hidden                            // debug records must not name it
	hasLocalMD                        // a call whose metadata arguments name values
)

// text says where the parts of an instruction or label are written.
type text struct {
	lead     int32 // where the white space before it starts
	name     span  // "%x" or "x:"; empty if it is not written
	body     span  // from the opcode to the last attachment
	flagsAt  span
	alignAt  span  // ", align 4", or where that would go; for a phi, its list of edges
	tail     int32 // the end of the comment that follows on its line, or body.end
	number   int32 // if it has no name, else -1
	oldFlags Flags
	born     uint16 // the function's epoch when a pass made it
	// spelling is the name of a value that a pass made, without its %.
	spelling string
	// notes are the comments and debug records that come before it.
	notes notes
}

// Use is one operand of an instruction.
type Use struct {
	def, user  *Value
	next, prev *Use
	slot       *value.Value // the operand in llir's node
	span                    // of the operand's text; empty if a pass added it
	labelAt    int32        // of a phi's edge
	attrs      uint16       // of an argument, the low bits of an Attr
	changed    bool
}

// User returns the instruction that the operand belongs to.
func (u *Use) User() *Value { return u.user }

// Attrs returns the attributes of a call's argument, those of the callee's parameter included.
func (u *Use) Attrs() Attr { return Attr(u.attrs) }

// Is reports whether u is operand i of its instruction.
func (u *Use) Is(i int) bool { return i < len(u.user.ops) && u == &u.user.ops[i] }

// Offset returns where the operand, or else its instruction, is written in the module's source.
func (u *Use) Offset() int {
	if u.end == 0 {
		return u.user.Offset()
	}
	return int(u.start)
}

func (u *Use) link(def *Value) {
	u.def, u.prev, u.next = def, nil, def.uses
	if u.next != nil {
		u.next.prev = u
	}
	def.uses = u
}

func (u *Use) unlink() {
	if u.next != nil {
		u.next.prev = u.prev
	}
	if u.prev != nil {
		u.prev.next = u.next
	} else {
		u.def.uses = u.next
	}
}

// NumOperands counts the operands that are values. The blocks that a terminator names are in [Block.Succs].
//
// A store's operands are the value and the address. A phi's operand i comes over its block's
// Preds[i]. A switch's are the selector, then the case for each of Succs[1:]. A call's
// are the callee, the arguments, and then what its bundles hold.
func (v *Value) NumOperands() int { return len(v.ops) }

// Operand returns operand i.
func (v *Value) Operand(i int) *Value { return v.ops[i].def }

// Use returns the record of operand i.
func (v *Value) Use(i int) *Use { return &v.ops[i] }

// Uses yields the operands that hold v. The one just yielded may be changed meanwhile.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.uses; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// IsUsed reports whether an instruction has v as an operand. Debug records do not count.
func (v *Value) IsUsed() bool { return v.uses != nil }

// HasOneUse reports whether exactly one operand holds v.
func (v *Value) HasOneUse() bool { return v.uses != nil && v.uses.next == nil }

// Next returns the following instruction of the block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the preceding instruction of the block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// Before reports whether v comes before w, an instruction of the same block.
func (v *Value) Before(w *Value) bool { return v.order < w.order }

// IsInstruction reports whether v is not a constant, a parameter or a label.
func (v *Value) IsInstruction() bool { return v.Op > OpLabel }

// Int returns the value of an integer constant of at most 64 bits, zero-extended.
func (v *Value) Int() (uint64, bool) {
	if c := v.Const; c != nil && c.Kind == ConstInt && c.Big == nil {
		return c.Bits, true
	}
	return 0, false
}

// IsConst reports whether v is a constant of a kind.
func (v *Value) IsConst(kind ConstKind) bool { return v.Const != nil && v.Const.Kind == kind }

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	c := v.Const
	if c == nil {
		return false
	}
	if c.Kind == ConstSplat {
		c = c.Elems[0]
	}
	return c.Kind == ConstZero || (c.Kind == ConstInt || c.Kind == ConstFloat) && c.Bits == 0 && (c.Big == nil || c.Big.Sign() == 0)
}

// Address returns the pointer of a load, store, cmpxchg or atomicrmw.
func (v *Value) Address() *Value {
	if v.Op == OpStore {
		return v.ops[1].def
	}
	return v.ops[0].def
}

// AccessType returns the type that a load, store, cmpxchg or atomicrmw reads or writes.
func (v *Value) AccessType() *Type {
	switch v.Op {
	case OpStore:
		return v.ops[0].def.Type
	case OpCmpXchg:
		return v.ops[1].def.Type
	}
	return v.Type
}

// Align returns the alignment of a load, store or alloca, in bytes.
func (v *Value) Align() int64 { return 1 << v.alignLog }

// Offset returns where v is written in the module's source. An instruction that a pass
// made has the place of the one that it was made for.
func (v *Value) Offset() int {
	if v.name.end != 0 {
		return int(v.name.start)
	}
	return int(v.body.start)
}

// Node returns llir's node for an instruction: an ir.Instruction or an ir.Terminator.
func (v *Value) Node() value.User { return v.node }

// Block is the side record of a basic block.
type Block struct {
	// ID is dense in the function: index slices by it, up to [Func.NumBlocks].
	ID int32
	// AddressTaken is set if a blockaddress or an operand names the block. It then cannot be deleted.
	AddressTaken bool
	repointed    bool // its predecessors are not those of the input
	// Preds and Succs have one entry for each edge, so a block may appear twice.
	Preds, Succs []Edge

	label       *Value
	first, last *Value
	prev, next  *Block
	ll          ir.Block
}

// Edge is one end of a control-flow edge.
type Edge struct {
	// Block is at the other end, where this edge is Preds[Index] or Succs[Index].
	Block *Block
	Index int32

	changed bool
	span                 // of the label in the terminator
	slot    *value.Value // of the label in llir's node
}

// First returns the block's first instruction.
func (b *Block) First() *Value { return b.first }

// Term returns the block's terminator.
func (b *Block) Term() *Value { return b.last }

// FirstNonPhi returns the first instruction after the phis.
func (b *Block) FirstNonPhi() *Value {
	v := b.first
	for v.Op == OpPhi {
		v = v.next
	}
	return v
}

// Next returns the block that is written after b, or nil.
func (b *Block) Next() *Block { return b.next }

// Label returns the value that names the block.
func (b *Block) Label() *Value { return b.label }

// Taken returns the edge by which b's conditional br or switch leaves if its condition is a
// value. Its Block is nil if that is not known.
func (b *Block) Taken(cond *Value) Edge {
	switch {
	case !cond.IsConst(ConstInt):
		return Edge{}
	case b.last.Op == OpCondBr:
		return b.Succs[1-cond.Const.Bits]
	}
	for i := 1; i < len(b.Succs); i++ {
		if value := b.last.Operand(i); value == cond {
			return b.Succs[i]
		} else if !value.IsConst(ConstInt) {
			return Edge{}
		}
	}
	return b.Succs[0]
}

// Instructions yields the block's instructions. The one just yielded may be removed meanwhile.
func (b *Block) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// Phis yields the block's phis. The one just yielded may be removed meanwhile.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil && v.Op == OpPhi; {
			next := v.next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}
