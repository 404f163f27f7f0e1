package ssa

import (
	"iter"

	"github.com/llopt/llopt/llirext/token"
)

// Func is one function. It is not safe for concurrent use, unless nobody edits it.
type Func struct {
	*Global
	// Prototype, Personality and GC start as the Global's, and follow the edits.
	Prototype
	Personality *Const
	GC          string
	Module      *Module
	// Args are the values of the parameters.
	Args []*Value
	// Edits counts what has been done to the function since it was read.
	Edits Edits
	// CallsReturnsTwice is set if control may come back to a call in it, as to setjmp.
	CallsReturnsTwice bool
	// MayDeclare lets a pass add the declaration of llvm.dbg.value to the module.
	MayDeclare bool
	// Observer, if not nil, hears of the edits.
	Observer Observer
	// Prototypes, if not nil, tells what has been found out about a callee, or returns nil. See [Func.DescribeCalls].
	Prototypes func(callee *Global) *Prototype
	// Frame is the body's text around its blocks: from the end of the "{" and its comment, to the end of the last instruction or directive.
	Frame token.Span
	// Addressed has the blocks that a blockaddress names, by their names in the input.
	Addressed map[token.Name]*Block

	mem         *arena
	pool        *Pool
	numValues   int
	numBlocks   int
	countFrom   int32 // the first ID since [Func.StartCount]
	entry, last *Block
	hasNames    bool // the input names some of its values, so new ones get names too
	hasRecords  bool
	staleCalls  bool // a callee has changed since the calls were described
	nameCount   int
	numbered    map[int32]*Value // for Lookup
	noLine      *Metadata
}

// Edits counts the changes to a function.
type Edits struct {
	// All grows with every change, and Flow with every change to the control flow graph.
	All, Flow int
	// Inserted and Removed count instructions, and LoadsRemoved the loads among the latter.
	Inserted, Removed, LoadsRemoved int
}

// Observer keeps an analysis true while a function is edited. It does not hear of changes to
// the control flow graph, which [Edits] counts.
type Observer interface {
	// Inserted follows the insertion of an instruction, or the second half of a move.
	Inserted(v *Value)
	// Removing precedes the removal of an instruction, or the first half of a move.
	Removing(v *Value)
	// Altered follows a change to the flags, attributes or attachments of an instruction or a parameter.
	Altered(v *Value)
	// OperandChanged follows a change to an operand, which held old before.
	OperandChanged(u *Use, old *Value)
}

// Entry returns the first block.
func (f *Func) Entry() *Block { return f.entry }

// LastBlock returns the block that is written last.
func (f *Func) LastBlock() *Block { return f.last }

// NumValues returns a bound on the IDs of values. It grows as values and constants are made.
func (f *Func) NumValues() int { return f.numValues }

// NumBlocks returns a bound on the IDs of blocks.
func (f *Func) NumBlocks() int { return f.numBlocks }

// Blocks yields the blocks in the order of the text. Any may be removed meanwhile.
func (f *Func) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.entry; b != nil; b = b.next {
			if !b.IsRemoved() && !yield(b) {
				return
			}
		}
	}
}

// Instructions yields all instructions in the order of the text. The one just yielded may be removed meanwhile.
func (f *Func) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for b := f.entry; b != nil; b = b.next {
			for v := b.first; v != nil; {
				next := v.next
				if !yield(v) {
					return
				}
				v = next
			}
		}
	}
}

var noAttrs Attrs

// ParamAttrs returns the attributes of one of f.Args. The caller must not change them.
func (f *Func) ParamAttrs(param *Value) *Attrs {
	if set := f.Written.Param(param.ParamIndex()); set != nil {
		return &set.summary
	}
	return &noAttrs
}

// SetAttributes gives the function's header other attributes.
func (f *Func) SetAttributes(list AttrList) {
	if list.Equal(&f.Written) {
		return
	}
	before := f.Written
	f.Prototype = f.With(list)
	f.Edits.All++
	for i, param := range f.Args {
		if f.Observer != nil && before.Param(i) != list.Param(i) {
			f.Observer.Altered(param)
		}
	}
}

// SetGC gives the function a garbage collector, named with its quotes.
func (f *Func) SetGC(name string) {
	if f.GC != name {
		f.GC = name
		f.Edits.All++
	}
}

// SetPersonality gives the function another personality routine.
func (f *Func) SetPersonality(c *Const) {
	if f.Personality != c {
		f.Personality = c
		f.Edits.All++
	}
}

// BlockAddress takes the address of a block that a pass made, as a pointer of some type.
func (f *Func) BlockAddress(b *Block, t *Type) *Value {
	if b.label.name == "" {
		f.nameUniquely(b.label, "target")
	}
	b.AddressTaken = true
	c := Const{Kind: ConstBlockAddress, Typ: t, Global: f.Global, Data: f.Spell(b.label)}
	return f.Const(NewConst(c, "blockaddress("+f.Ident()+", "+c.Data+")"))
}

func (f *Func) newValue(op Op, t *Type) *Value {
	v := f.mem.values.New()
	v.ID, v.Op, v.Type, v.Details = int32(f.numValues), op, t, &noDetails
	f.numValues++
	return v
}

// blockOf makes the block that a label names.
func (f *Func) blockOf(label *Value) *Block {
	if label.Block == nil {
		b := f.mem.blocks.New()
		b.ID, b.label = int32(f.numBlocks), label
		f.numBlocks++
		label.Block = b
	}
	return label.Block
}

// ReservesNull reports whether no object lies at the null of a pointer type. Elsewhere than in address space 0, one may.
func (f *Func) ReservesNull(t *Type) bool { return t.AddrSpace == 0 && !f.Attrs.Has(AttrNullIsValid) }

func (f *Func) linkBlock(b, after *Block) {
	b.prev = after
	if after == nil {
		b.next, f.entry = f.entry, b
	} else {
		b.next, after.next = after.next, b
	}
	if b.next == nil {
		f.last = b
	} else {
		b.next.prev = b
	}
}

// HasAddressedBlocks reports whether the address of any block is taken.
func (f *Func) HasAddressedBlocks() bool {
	for b := f.entry; b != nil; b = b.next {
		if b.AddressTaken {
			return true
		}
	}
	return false
}

// TargetOf returns the block of f that a blockaddress names, or nil.
func (f *Func) TargetOf(address *Const) *Block {
	for b := f.entry; b != nil && address.Global == f.Global; b = b.next {
		if b.AddressTaken && token.NameOf(f.Spell(b.label)[1:]) == token.NameOf(address.Data[1:]) {
			return b
		}
	}
	return nil
}
