package ssa

import (
	"math/bits"
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/token"
)

// Cloner copies instructions and blocks, within a function or from another, which it only reads.
// Inlining, unrolling and threading all use it. [Cloner.Start] reuses its memory.
type Cloner struct {
	// OnNote, if not nil, may change each debug record that is copied.
	OnNote func(n *Note)

	to, from *Func
	serial   uint32
	clones   []clone // by value ID
	notes    []*Note
	// verbatim keeps names, source text and comments, for a copy that takes the original's place.
	verbatim bool
}

type clone struct {
	serial uint32
	// given marks a value from [Cloner.Map], which is not to be copied.
	given bool
	value *Value
}

// Start begins a new copy from one function into another, which may be the same. It forgets the last one's values.
func (c *Cloner) Start(to, from *Func) {
	c.to, c.from, c.verbatim = to, from, false
	c.serial++
}

// Map says what stands for a value in the copy. An instruction that is mapped is not copied.
func (c *Cloner) Map(old, x *Value) { c.set(old, x, true) }

func (c *Cloner) set(old, x *Value, given bool) {
	if int(old.ID) >= len(c.clones) {
		c.clones = slab.Extended(c.clones, c.from.numValues)
	}
	c.clones[old.ID] = clone{c.serial, given, x}
}

func (c *Cloner) find(old *Value) clone {
	if int(old.ID) < len(c.clones) && c.clones[old.ID].serial == c.serial {
		return c.clones[old.ID]
	}
	return clone{}
}

// Value returns what stands for a value in the copy. Within one function, that is the value itself if it was not copied.
func (c *Cloner) Value(old *Value) *Value {
	switch x := c.find(old).value; {
	case x != nil:
		return x
	case c.to == c.from:
		return old
	case old.Const == nil: // it lies in a block that was left out
		return c.to.Poison(old.Type)
	}
	x := c.to.Const(c.constant(old.Const))
	c.set(old, x, true)
	return x
}

// constant returns a constant for the copy, which is the same unless it is metadata that names values.
func (c *Cloner) constant(old *Const) *Const {
	if old.Metadata == nil || !old.Metadata.isLocal() {
		return old
	}
	arg, copied := *old.Metadata, *old
	arg.Values, copied.Metadata = slices.Clone(arg.Values), &arg
	for i := range arg.Values {
		c.remapWeak(&arg.Values[i])
	}
	return &copied
}

// Block returns the copy of a block, or nil.
func (c *Cloner) Block(old *Block) *Block {
	if label := c.find(old.label).value; label != nil {
		return label.Block
	}
	return nil
}

// shell copies an instruction or a label without its operands and its notes.
func (c *Cloner) shell(old *Value) *Value {
	f := c.to
	v := f.mem.values.New()
	*v = *old
	v.ID, v.Block, v.ops, v.uses, v.prev, v.next, v.notes, v.forward = int32(f.numValues), nil, nil, nil, nil, nil, noteList{}, nil
	f.numValues++
	if !c.verbatim {
		v.state, v.name, v.Source = old.state&(impliedAlign|hidden)|made, "", Source{Start: old.Source.Start}
	}
	if old.Call != nil {
		v.Call = f.mem.calls.New()
		*v.Call = *old.Call
		v.Call.Site.Attrs.Params = f.mem.attrSets.Copy(old.Call.Site.Attrs.Params)
	}
	if old.IsInstruction() && !c.verbatim {
		f.Edits.Inserted++
	}
	c.set(old, v, false)
	return v
}

// fill gives the copy of an instruction its operands. A phi gets those that come from copied blocks.
func (c *Cloner) fill(v, old *Value) {
	count := len(old.ops)
	if old.Op == OpPhi {
		count = len(v.Block.Preds)
	}
	v.ops = c.to.mem.uses.Make(count)[:0]
	for i := range old.ops {
		from := &old.ops[i]
		if old.Op == OpPhi && c.Block(old.Block.Preds[i].Block) == nil {
			continue
		}
		v.ops = append(v.ops, Use{user: v, attrs: from.attrs})
		u := &v.ops[len(v.ops)-1]
		u.link(c.Value(from.def))
		if c.verbatim {
			u.span, u.changed = from.span, from.changed
		}
	}
	if v.Call != nil && !c.verbatim {
		c.to.describe(v)
	}
}

// copyNotes appends the notes of an instruction or label to a list.
func (c *Cloner) copyNotes(list *noteList, old *Value) {
	if !old.HasNotes() {
		return
	}
	c.notes = slices.AppendSeq(c.notes[:0], old.Notes())
	notes := c.notes
	if !c.verbatim {
		notes = lastRecords(notes)
	}
	for _, n := range notes {
		// A label marks one place.
		if !c.verbatim && (n.Kind == "" || n.Kind == "label" && c.to == c.from) {
			continue
		}
		copied := c.to.copyNote(n)
		if !c.verbatim {
			copied.Span, copied.Open = token.Span{}, false
		}
		for w := range copied.Values() {
			c.remapWeak(w)
		}
		if c.OnNote != nil {
			c.OnNote(copied)
		}
		list.push(copied)
	}
}

func (c *Cloner) remapWeak(w *WeakUse) {
	*w = w.Current()
	switch {
	case w.Value == nil:
	case c.find(w.Value).value != nil:
		w.Value = c.find(w.Value).value
	case c.to != c.from:
		*w = WeakUse{Const: w.Value.Type.Poison()}
	}
}

// Instruction copies one that is neither a phi nor a terminator, with its debug records, and puts it before another.
func (c *Cloner) Instruction(old, before *Value) *Value {
	v := c.shell(old)
	c.fill(v, old)
	c.copyNotes(&v.notes, old)
	v.notes.prepend(&before.notes)
	c.to.place(v, before)
	return v
}

// Notes copies just the debug records before an instruction to just before another.
func (c *Cloner) Notes(old, before *Value) { c.copyNotes(&before.notes, old) }

// Blocks copies some blocks, in order, to be written after another. Edges among them lead to the copies. An edge
// that leaves them is copied too, and gives the phis there the copies of their values. An edge that enters
// them is not: the caller redirects it, and so makes the copies reachable. So that each value still dominates
// its uses, the caller also mends those that lie outside.
func (c *Cloner) Blocks(blocks []*Block, after *Block) {
	f := c.to
	for _, old := range blocks {
		b := f.blockOf(c.shell(old.label))
		f.linkBlock(b, after)
		b.Succs, b.repointed = f.mem.edges.Copy(old.Succs), old.repointed
		b.AddressTaken = old.AddressTaken && c.verbatim
		for v := old.first; v != nil; v = v.next {
			if !c.find(v).given {
				b.append(c.shell(v))
			}
		}
		after = b
	}
	for _, old := range blocks {
		c.connect(old)
	}
	for _, old := range blocks {
		c.fillBlock(old)
	}
	for _, old := range blocks {
		for i, e := range old.Succs {
			if c.Block(e.Block) == nil {
				input := func(phi *Value) *Value { return c.Value(phi.Operand(int(e.Index))) }
				c.Block(old).Succs[i].Index = f.addPred(e.Block, c.Block(old), i, input)
			}
		}
	}
	f.flowChanged()
}

// connect copies the edges into a block that come from copied blocks.
func (c *Cloner) connect(old *Block) {
	b := c.Block(old)
	b.Preds = c.to.mem.edges.Make(len(old.Preds))[:0]
	for _, e := range old.Preds {
		e.Block = c.Block(e.Block)
		if e.Block != nil {
			out := &e.Block.Succs[e.Index]
			out.Block, out.Index = b, int32(len(b.Preds))
			b.Preds = append(b.Preds, e)
		}
	}
}

func (c *Cloner) fillBlock(old *Block) {
	c.copyNotes(&c.Block(old).label.notes, old.label)
	var pending noteList
	for v := old.first; v != nil; v = v.next {
		c.copyNotes(&pending, v)
		if copied := c.find(v); !copied.given {
			c.fill(copied.value, v)
			copied.value.notes.prepend(&pending)
		}
	}
}

// Copy returns a copy of a function, which can take its place if no block's address is taken. Its memory
// is from a pool. If that is nil it has just as much as it needs, and is fit to be kept for long.
func (c *Cloner) Copy(of *Func, pool *Pool) *Func {
	f := new(Func)
	*f = *of
	f.pool, f.numValues, f.numBlocks, f.entry, f.last, f.numbered, f.Observer = pool, 0, 0, nil, nil, nil, nil
	blocks := slices.Collect(of.Blocks())
	if pool != nil {
		f.mem = pool.take()
		f.mem.names = nil
	} else {
		f.mem = of.tightArena()
	}
	c.Start(f, of)
	c.verbatim = true
	f.Args = make([]*Value, len(of.Args))
	for i, arg := range of.Args {
		f.Args[i] = c.shell(arg)
	}
	c.Blocks(blocks, nil)
	f.Edits = of.Edits
	f.StartCount()
	return f
}

// tightArena returns just enough memory for a copy of f.
func (f *Func) tightArena() *arena {
	var values, consts, blocks, uses, edges, calls, attrSets, notes, noteArgs int
	for b := range f.Blocks() {
		blocks, edges = blocks+1, edges+len(b.Preds)+len(b.Succs)
	}
	for v := range f.Instructions() {
		values, uses = values+1, uses+len(v.ops)
		if v.Call != nil {
			calls, attrSets = calls+1, attrSets+len(v.Call.Site.Attrs.Params)
		}
		for n := range v.Notes() {
			notes, noteArgs = notes+1, noteArgs+len(n.args)
		}
	}
	for _, v := range f.mem.consts.slots {
		if v != nil && v.IsUsed() {
			consts++
		}
	}
	a := new(arena)
	a.values.Reserve(len(f.Args) + blocks + values + consts)
	a.consts.slots = make([]*Value, 2<<bits.Len(uint(consts)))
	a.blocks.Reserve(blocks)
	a.uses.Reserve(uses)
	a.edges.Reserve(edges)
	a.calls.Reserve(calls)
	a.attrSets.Reserve(attrSets)
	a.notes.Reserve(notes)
	a.noteArgs.Reserve(noteArgs)
	return a
}
