package ssa

import (
	"iter"
	"strconv"
	"unsafe"

	"github.com/llopt/llopt/llirext/token"
)

// Value is an instruction, a parameter, a constant or a label of one function.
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

	ops        []Use
	uses       *Use
	prev, next *Value
	order      int64 // grows along the block; a parameter's index

	// Pred is a compare's predicate.
	Pred     Pred
	Ordering Ordering
	// Volatile marks a volatile access, memset or memcpy.
	Volatile bool
	alignLog uint8 // of an access or an alloca
	number   int32 // if it has no name
	// Elem is the element type of a getelementptr or an alloca, or a call's signature if that is written.
	Elem *Type
	*Details
	Attachments *Attachments
	// Loc is the debug location.
	Loc *Metadata

	name    string // as it is spelled after the %; empty if it has a number or no result
	notes   noteList
	forward *Value // what replaced it, for the debug records that still name it
	Source  Source
}

// Details are the parts of an instruction that few have. They never change, so instructions share them.
type Details struct {
	// Indices are those of an extractvalue or insertvalue.
	Indices []uint64
	// Scope is the syncscope of an atomic access, with its quotes. It is empty for the whole system.
	Scope string
	// Operation is that of an atomicrmw, such as add.
	Operation string
	// Success and Failure are the orderings of a cmpxchg, whose Ordering covers both.
	Success, Failure Ordering
	// Weak marks a cmpxchg that may fail for no reason.
	Weak bool
	// Elementwise marks an atomic access of each lane by itself. Such an access counts as Volatile, so
	// that no pass touches it, and WrittenVolatile says whether it really is.
	Elementwise, WrittenVolatile bool
	// InAlloca and SwiftError mark an alloca.
	InAlloca, SwiftError bool
	// Cleanup marks a landingpad. Its operands are its clauses: an array is a filter, and anything else a catch.
	Cleanup bool
	// Unwinds marks a catchswitch or cleanupret whose last successor is where it unwinds to.
	Unwinds bool
}

var noDetails Details

// HasDetails reports whether the instruction may have any.
func (v *Value) HasDetails() bool { return v.Details != &noDetails }

// Source says where an instruction or a label is written. For one that a pass made, only Start
// is set: it is that of the instruction that it was made for.
type Source struct {
	// Lead is where the white space before it starts, and Tail where the comment after it ends.
	Lead, Start, End, Tail int32
}

type valueState uint8

const (
	made         valueState = 1 << iota // by a pass: it has no text
	altered                             // more than its operands differs from its text
	renamed                             // its number in the output is not its number in the input
	hidden                              // debug records must not name it
	impliedAlign                        // its alignment is not written
	dropped                             // a parameter that the function no longer has
)

// IsMade reports whether a pass made the instruction or label.
func (v *Value) IsMade() bool { return v.state&made != 0 }

// IsAltered reports whether an instruction differs from its text in more than the names and constants of its operands.
func (v *Value) IsAltered() bool { return v.state&(made|altered) != 0 }

// IsRenamed reports whether [Func.Renumber] gave the value another number than it has in the input.
func (v *Value) IsRenamed() bool { return v.state&renamed != 0 }

// HasName reports whether the value has a name, as opposed to a number.
func (v *Value) HasName() bool { return v.name != "" }

// AppendName appends a value as an operand is written: %x, %7 or 42.
func (v *Value) AppendName(buf []byte) []byte {
	if v.Const != nil {
		return v.Const.AppendIdent(buf)
	}
	return v.AppendBareName(append(buf, '%'))
}

// AppendBareName appends the name or number of a value that is no constant, without the %.
func (v *Value) AppendBareName(buf []byte) []byte {
	if v.name != "" {
		return append(buf, v.name...)
	}
	return strconv.AppendUint(buf, uint64(v.number), 10)
}

// Use is one operand of an instruction.
type Use struct {
	def, user  *Value
	next, prev *Use
	span       token.Span // of the operand's text; empty if a pass added it
	attrs      uint16     // of an argument, the low bits of an Attr
	changed    bool
}

// Value returns the operand.
func (u *Use) Value() *Value { return u.def }

// User returns the instruction that the operand belongs to.
func (u *Use) User() *Value { return u.user }

// Attrs returns the attributes of a call's argument, those of the callee's parameter included.
func (u *Use) Attrs() Attr { return Attr(u.attrs) }

// Is reports whether u is operand i of its instruction.
func (u *Use) Is(i int) bool { return i < len(u.user.ops) && u == &u.user.ops[i] }

// Index returns which operand of its instruction u is.
func (u *Use) Index() int {
	return int((uintptr(unsafe.Pointer(u)) - uintptr(unsafe.Pointer(&u.user.ops[0]))) / unsafe.Sizeof(*u))
}

// Block returns where the operand is needed: in its user's block, or for a phi at the end of the block that it comes from.
func (u *Use) Block() *Block {
	if u.user.Op == OpPhi {
		return u.user.Block.Preds[u.Index()].Block
	}
	return u.user.Block
}

// Source returns where the operand is written, which is nowhere if a pass added it, and whether it has changed since.
func (u *Use) Source() (at token.Span, changed bool) { return u.span, u.changed }

// Offset returns where the operand, or else its instruction, is written in the module's source.
func (u *Use) Offset() int {
	if u.span.End == 0 {
		return u.user.Offset()
	}
	return int(u.span.Start)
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

// AnyUser returns one of the instructions that have v as an operand, or nil.
func (v *Value) AnyUser() *Value {
	if v.uses == nil {
		return nil
	}
	return v.uses.user
}

// Next returns the following instruction of the block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the preceding instruction of the block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// Before reports whether v comes before w, an instruction of the same block.
func (v *Value) Before(w *Value) bool { return v.order < w.order }

// IsInstruction reports whether v is not a constant, a parameter or a label.
func (v *Value) IsInstruction() bool { return v.Op.isInstruction() }

// Int returns the value of an integer constant of at most 64 bits, zero-extended.
func (v *Value) Int() (uint64, bool) {
	if c := v.Const; c != nil && c.Kind == ConstInt && c.Big == nil {
		return c.Bits, true
	}
	return 0, false
}

// LaneInt is [Value.Int] for a scalar, and for a vector that has one integer in every lane.
func (v *Value) LaneInt() (uint64, bool) {
	if v.Const == nil {
		return 0, false
	}
	c := v.Const.Repeated()
	return c.Bits, c.Kind == ConstInt && c.Big == nil || c.Kind == ConstZero && c.Typ.Scalar().IsInt()
}

// AndOr matches an and or an or. Of conditions it may be a select, which ignores poison in y where x decides.
func (v *Value) AndOr() (op Op, x, y *Value, ok bool) {
	switch {
	case v.Op == OpAnd || v.Op == OpOr:
		return v.Op, v.Operand(0), v.Operand(1), true
	case v.Op != OpSelect || !v.Type.IsBool():
	case v.Operand(2).IsZero():
		return OpAnd, v.Operand(0), v.Operand(1), true
	case v.Operand(1).IsConst(ConstInt) && !v.Operand(1).IsZero():
		return OpOr, v.Operand(0), v.Operand(2), true
	}
	return 0, nil, nil, false
}

// IsConst reports whether v is a constant of a kind.
func (v *Value) IsConst(kind ConstKind) bool { return v.Const != nil && v.Const.Kind == kind }

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	c := v.Const
	if c == nil {
		return false
	}
	c = c.Repeated()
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

// Align returns the alignment of an access or an alloca, in bytes.
func (v *Value) Align() int64 { return 1 << v.alignLog }

// StatesAlign reports whether the alignment is written. If not, it is the type's.
func (v *Value) StatesAlign() bool { return v.state&impliedAlign == 0 }

// ParamIndex returns which of its function's parameters v is, counted from 0.
func (v *Value) ParamIndex() int { return int(v.order) }

// Offset returns where v is written in the module's source. An instruction that a pass
// made has the place of the one that it was made for.
func (v *Value) Offset() int { return int(v.Source.Start) }

// Operands returns a new slice of an instruction's operands.
func (v *Value) Operands() []*Value {
	operands := make([]*Value, len(v.ops))
	for i := range v.ops {
		operands[i] = v.ops[i].def
	}
	return operands
}
