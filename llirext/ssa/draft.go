package ssa

import (
	"github.com/llopt/llopt/llirext/token"
)

// Draft builds a function in the order of a text, in which a value may be used before it is defined.
// It is a reader's way in: a pass uses a [Builder]. Nothing that it does counts as an edit.
type Draft struct {
	*Func
	pending noteList // since the last instruction
}

// Operand is a value and where it is written.
type Operand struct {
	Value *Value
	token.Span
}

// Local is the name of a value: how it is spelled after the %, or else its number.
type Local struct {
	Spelling string
	Number   int32
}

// NewDraft starts the function that a global defines, in memory from a pool.
func NewDraft(m *Module, g *Global, pool *Pool) Draft {
	f := &Func{Global: g, Prototype: g.Prototype, Personality: g.Personality, GC: g.GC, Module: m, pool: pool, mem: pool.take()}
	f.Args = make([]*Value, 0, len(g.Params))
	return Draft{Func: f}
}

// Symbols returns the table in which the reader keeps the named values, by their unescaped names.
func (d *Draft) Symbols() map[string]*Value { return d.mem.names }

// Forward returns a value that is yet to be defined. It is first named at an offset, and its type may be nil.
func (d *Draft) Forward(t *Type, at int32) *Value {
	v := d.newValue(opUndefined, t)
	v.Source.Start = at
	return v
}

// IsDefined reports whether a value from [Draft.Forward] has been defined.
func (v *Value) IsDefined() bool { return v.Op != opUndefined }

// Name gives a value that is being defined its name.
func (d *Draft) Name(v *Value, name Local) {
	v.name, v.number = name.Spelling, name.Number
	d.hasNames = d.hasNames || name.Spelling != ""
}

// Param defines v as the next parameter.
func (d *Draft) Param(v *Value) {
	v.Op, v.order, v.Source.Start = OpParam, int64(len(d.Args)), d.Span.Start
	d.Args = append(d.Args, v)
}

// BlockOf returns the block that a label names, defined or not.
func (d *Draft) BlockOf(label *Value) *Block { return d.blockOf(label) }

// Label defines v as the label of the next block.
func (d *Draft) Label(v *Value, at Source) *Block {
	v.Op, v.Source = OpLabel, at
	v.notes, d.pending = d.pending, noteList{}
	b := d.blockOf(v)
	d.linkBlock(b, d.last)
	return b
}

// EdgeTo returns the edge to a block that a terminator names at an offset.
func EdgeTo(b *Block, at int32) Edge { return Edge{Block: b, at: at} }

// Append defines v as the next instruction of the last block. A phi also needs [Draft.OrderPhi].
func (d *Draft) Append(v *Value, spec *Spec, operands []Operand, targets []Edge, at Source) {
	v.Source = at
	v.notes, d.pending = d.pending, noteList{}
	v.ops = d.mem.uses.Make(len(operands))
	for i := range operands {
		u := &v.ops[i]
		u.user, u.def, u.span = v, operands[i].Value, operands[i].Span
		if spec.Op != OpPhi {
			u.link(u.def)
		}
	}
	d.initialize(v, spec)
	d.last.append(v)
	if len(targets) > 0 {
		d.last.Succs = d.mem.edges.Copy(targets)
	}
}

// AddNote puts a copy of a note, with some operands, before the next instruction or label, and returns it.
func (d *Draft) AddNote(n *Note, args []MetadataArg) *Note {
	kept := d.copyNote(n)
	d.SetArgs(kept, args)
	d.pending.push(kept)
	return kept
}

// Connect gives each block its predecessors, once all are defined. counts has a zero for each block, and is spoiled.
func (d *Draft) Connect(counts []int32) {
	for b := d.entry; b != nil; b = b.next {
		for i := range b.Succs {
			counts[b.Succs[i].Block.ID]++
		}
	}
	for b := d.entry; b != nil; b = b.next {
		b.Preds = d.mem.edges.Make(int(counts[b.ID]))[:0]
	}
	for b := d.entry; b != nil; b = b.next {
		for i := range b.Succs {
			to := b.Succs[i].Block
			b.Succs[i].Index = int32(len(to.Preds))
			to.Preds = append(to.Preds, Edge{Block: b, Index: int32(i)})
		}
	}
	d.countFrom = int32(d.numValues)
}

// OrderPhi gives a phi its operands in the order of its block's predecessors.
func (d *Draft) OrderPhi(phi *Value, operands []Operand) {
	for i, x := range operands {
		phi.ops[i].span = x.Span
		phi.ops[i].link(x.Value)
	}
}
