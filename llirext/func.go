package llirext

import (
	"iter"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// Func is one function: llir's AST, its side records, and the edits that keep both true.
// It is not safe for concurrent use.
type Func struct {
	*Global
	Module *Module
	// Args are the values of the parameters.
	Args []*Value
	// Edits counts what has been done to the function since it was read.
	Edits Edits
	// CallsReturnsTwice is set if control may come back to a call in it, as to setjmp.
	CallsReturnsTwice bool

	r           *Reader
	serial      uint64
	numValues   int
	numBlocks   int
	entry, last *Block
	hasNames    bool  // the input names some of its values, so new ones get names too
	opening     int32 // the end of the "{" and its comment
	closing     int32 // where the text after the last instruction and directive starts
	weak        []weakUse
	variables   []*DebugVariable
	madeNames   map[string]bool
	madeWeights map[*Value][]uint64
	nameCount   int
	epoch       uint16 // of the counts in Edits
}

// Edits counts the changes to a function.
type Edits struct {
	// All grows with every change, and Flow with every change to the control flow graph.
	All, Flow int
	// Inserted and Removed count instructions, and LoadsRemoved the loads among the latter.
	Inserted, Removed, LoadsRemoved int
}

// Entry returns the first block.
func (f *Func) Entry() *Block { return f.entry }

// NumValues returns a bound on the IDs of values. It grows as values and constants are made.
func (f *Func) NumValues() int { return f.numValues }

// NumBlocks returns a bound on the IDs of blocks.
func (f *Func) NumBlocks() int { return f.numBlocks }

// Blocks yields the blocks in the order of the text.
func (f *Func) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.entry; b != nil; b = b.next {
			if !yield(b) {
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

// ParamAttrs returns the attributes of one of f.Args.
func (f *Func) ParamAttrs(param *Value) *Attrs { return &f.Params[param.order].Attrs }

// Lookup returns the parameter, instruction or label that the input names so, without the %, or nil.
func (f *Func) Lookup(spelling string) *Value {
	if spelling == "" {
		return nil
	}
	return f.r.local(nameOf(spelling))
}

// Spell returns a value as an operand is written, by its name in the input: %x, %7 or 42.
// After [Func.Splice] it is the name in the output.
func (f *Func) Spell(v *Value) string { return string(f.appendName(nil, v)) }

func (f *Func) appendName(buf []byte, v *Value) []byte {
	if v.Const != nil {
		return append(buf, v.Const.Ident()...)
	}
	return f.appendBareName(append(buf, '%'), v)
}

func (f *Func) appendBareName(buf []byte, v *Value) []byte {
	src := f.Module.src
	switch {
	case v.spelling != "":
		return append(buf, v.spelling...)
	case v.number >= 0:
		return strconv.AppendInt(buf, int64(v.number), 10)
	case v.Op == OpLabel:
		return append(buf, src[v.name.start:v.name.end-1]...)
	}
	return append(buf, src[v.name.start+1:v.name.end]...)
}

// IR returns the function in llir's AST, with every edit so far. Its instructions are the
// live nodes. Pointers are i8*, and a call's callee is its first argument.
func (f *Func) IR() *ir.Func {
	fn := &ir.Func{Sig: f.Type.LL.(*types.FuncType)}
	fn.SetName(f.Name)
	named := func(v *Value) {
		if n, ok := v.ll.(value.Named); ok && v.Type.Kind != VoidType {
			n.SetName(nameOf(f.Spell(v)[1:]).text)
		}
	}
	for _, arg := range f.Args {
		named(arg)
		fn.Params = append(fn.Params, arg.ll.(*ir.Param))
	}
	for b := range f.Blocks() {
		named(b.label)
		b.ll.Insts, b.ll.Parent = nil, fn
		for v := range b.Instructions() {
			if named(v); v == b.last {
				b.ll.Term = v.node.(ir.Terminator)
			} else {
				b.ll.Insts = append(b.ll.Insts, v.node.(ir.Instruction))
			}
		}
		fn.Blocks = append(fn.Blocks, &b.ll)
	}
	return fn
}

func (f *Func) newValue(op Op, t *Type) *Value {
	v := f.r.values.New()
	v.ID, v.Op, v.Type, v.Shape = int32(f.numValues), op, t, &noShape
	f.numValues++
	return v
}

// LL returns what stands for v in the operands of llir's nodes.
func (v *Value) LL() value.Value {
	if v.ll == nil {
		v.ll = v.Const.lowered()
	}
	return v.ll
}

// blockOf makes the block that a label names.
func (f *Func) blockOf(label *Value) *Block {
	if label.Block == nil {
		b := f.r.blocks.New()
		b.ID, b.label = int32(f.numBlocks), label
		f.numBlocks++
		label.Block, label.ll = b, &b.ll
	}
	return label.Block
}

func (f *Func) linkBlock(b, after *Block) {
	if b.prev = after; after == nil {
		f.entry = b
	} else {
		b.next, after.next = after.next, b
	}
	if b.next == nil {
		f.last = b
	} else {
		b.next.prev = b
	}
}
