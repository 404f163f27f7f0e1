package llirext

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/llirext/slab"
)

// Reader reads the functions of one module, one at a time. Use one for each goroutine.
type Reader struct {
	parser
	f      *Func
	serial uint64
	nodes  *nodeTable
	bridge bridge

	values      slab.Slab[Value]
	blocks      slab.Slab[Block]
	uses        slab.Slab[Use]
	edges       slab.Slab[Edge]
	calls       slab.Slab[Call]
	attachments slab.Slab[attachment]
	noteSlab    slab.Slab[note]

	byName     map[string]*Value
	byNumber   numberTable[*Value]
	nextNumber int64    // the number of the next unnamed value
	forward    []*Value // those named before they were defined
	cursor     int32    // the end of the text that some item has claimed
	pending    notes    // since the last instruction
	phiLabels  []*Block // of each phi's edges, as written; a phi's order says where its own start

	// The instruction being read.
	inst     Value
	shape    Shape
	operands []Use
	targets  []Edge
	attached []attachment

	weak    []weakUse
	edgeIDs []int32
	sorted  []Use
	out     splicer
}

// NewReader returns a reader of m's functions. It takes over the memory of another
// reader, of any module, which must not be used again. That may be nil.
func (m *Module) NewReader(recycled *Reader) *Reader {
	r := recycled
	if r == nil {
		r = &Reader{byName: map[string]*Value{}}
	}
	r.parser, r.nodes, r.bridge.shapes = m.newParser(), newNodeTable(m), nil
	return r
}

// Read parses one of the module's [Module.Funcs]. The function lives in the reader's
// memory, so it must not be used after the next Read. An error is an [*Error].
// Read checks the grammar and that each name is defined with the type that its uses
// state; package verify checks the rest.
func (r *Reader) Read(g *Global) (_ *Func, err error) {
	defer catch(&err)
	if g.unknownAt != 0 {
		r.seek(g.unknownAt)
		r.expected("an attribute")
	}
	r.reset(g)
	r.parameters()
	r.seek(g.body.start)
	r.cursor = r.end
	r.next()
	r.cursor = r.trailingComment()
	r.f.opening = r.cursor
	for r.kind != '}' && !r.is("uselistorder") {
		r.block()
	}
	if r.f.entry == nil {
		r.failAt(r.start, "a function's body needs at least one block")
	}
	for r.is("uselistorder") {
		r.skipUseListOrder()
		r.cursor = r.trailingComment()
	}
	if r.kind != '}' {
		r.expected("'}'")
	}
	r.f.closing = r.cursor
	r.connect()
	return r.f, nil
}

func (r *Reader) reset(g *Global) {
	r.values.Reset()
	r.blocks.Reset()
	r.uses.Reset()
	r.edges.Reset()
	r.calls.Reset()
	r.attachments.Reset()
	r.noteSlab.Reset()
	r.bridge.reset()
	if len(r.byName) > 256 { // clearing costs as much as the largest function did
		r.byName = map[string]*Value{}
	}
	clear(r.byName)
	r.byNumber.reset(int64(g.TextSize()))
	r.nextNumber, r.depth, r.pending = 0, 0, notes{}
	r.forward, r.phiLabels, r.weak, r.typeStack = r.forward[:0], r.phiLabels[:0], r.weak[:0], r.typeStack[:0]
	r.serial++
	r.f = &Func{Global: g, Module: r.m, r: r, serial: r.serial}
}

func (r *Reader) local(key name) *Value {
	if key.numbered {
		return r.byNumber.get(decimal(key.text))
	}
	return r.byName[key.text]
}

func (r *Reader) enter(key name, v *Value) {
	if key.numbered {
		r.byNumber.set(decimal(key.text), v)
	} else {
		r.byName[key.text] = v
	}
}

// use reads the name of a local, which must have type t unless that is nil.
func (r *Reader) use(t *Type) *Value {
	key := nameOf(r.src[r.start+1 : r.end])
	v := r.local(key)
	switch {
	case v == nil:
		v = r.f.newValue(opUndefined, t)
		v.name = r.span
		r.enter(key, v)
		r.forward = append(r.forward, v)
	case v.Type == nil:
		v.Type = t
	case t != nil && t != v.Type && !t.Matches(v.Type):
		r.failAt(r.start, "%s has type %s, but is used here as %s", r.text(), v.Type, t)
	}
	r.next()
	return v
}

// define returns the value for a definition. spelling is its name without the sigil, or empty.
func (r *Reader) define(spelling string, at int32, t *Type) (v *Value, number int32) {
	var key name
	if spelling != "" {
		key = nameOf(spelling)
	}
	if key.numbered || key.text == "" {
		n := r.nextNumber
		if key.numbered {
			n = decimal(key.text)
		}
		if n < r.nextNumber || n >= 1<<31-1 {
			r.failAt(at, "this must be numbered %%%d or higher", r.nextNumber)
		}
		number, r.nextNumber = int32(n), n+1
		if v = r.byNumber.get(n); v == nil {
			v = r.f.newValue(opUndefined, t)
			r.byNumber.set(n, v)
		}
	} else {
		number, r.f.hasNames = -1, true
		if v = r.byName[key.text]; v == nil {
			v = r.f.newValue(opUndefined, t)
			r.byName[key.text] = v
		}
	}
	switch {
	case v.Op != opUndefined:
		r.failAt(at, "%%%s is defined twice", spelling)
	case v.Type != nil && !v.Type.Matches(t):
		r.failAt(v.name.start, "%s has type %s, but is used here as %s", r.src[v.name.start:v.name.end], t, v.Type)
	}
	return v, number
}

func (r *Reader) parameters() {
	f := r.f
	f.Args = make([]*Value, len(f.Params))
	for i, param := range f.Params {
		t, spelling := f.Type.Fields[i], ""
		if param.name.end != 0 {
			spelling = r.src[param.name.start+1 : param.name.end]
		}
		v, number := r.define(spelling, max(param.name.start, f.start), t)
		v.Op, v.order, v.number, v.name, v.ll = OpParam, int64(i), number, param.name, &ir.Param{Typ: t.LL}
		v.body.start = f.start
		f.Args[i] = v
	}
}

// trailingComment returns the end of the line comment that follows the last token on its
// line, or else the end of that token.
func (r *Reader) trailingComment() int32 {
	if r.commented {
		i := int(r.prevEnd)
		for r.src[i] == ' ' || r.src[i] == '\t' {
			i++
		}
		if r.src[i] == ';' {
			return int32(r.commentEnd(i))
		}
	}
	return r.prevEnd
}

// claimComments makes a note of the comments before the current token, which leaves only
// white space between the cursor and the token.
func (r *Reader) claimComments() {
	if !r.commented {
		return
	}
	if gap := strings.TrimRight(r.src[r.cursor:r.start], " \t\r\n"); gap != "" {
		r.addNote(r.cursor + int32(len(gap))).open = true
	}
}

func (r *Reader) block() {
	f := r.f
	at := text{lead: r.cursor, body: span{r.start, r.start}, tail: r.cursor}
	spelling := ""
	if r.kind == tokLabel {
		r.claimComments()
		at.lead, at.name, at.body, spelling = r.cursor, r.span, r.span, r.src[r.start:r.end-1]
		at.notes, r.pending = r.pending, notes{}
		r.next()
		r.cursor = r.trailingComment()
		at.tail = r.cursor
	}
	label, number := r.define(spelling, at.body.start, r.types.label)
	label.Op, label.text = OpLabel, at
	label.number = number
	b := f.blockOf(label)
	f.linkBlock(b, f.last)
	for b.last == nil || !b.last.Op.IsTerminator() {
		r.claimComments()
		switch r.kind {
		case tokRecord:
			r.debugRecord()
		case tokLabel, '}':
			r.failAt(r.start, "block %s ends without a terminator", f.Spell(label))
		default:
			r.instruction(b)
		}
	}
}

// connect runs when all names are known: it builds the edges and use lists and binds llir's operands.
func (r *Reader) connect() {
	f := r.f
	for _, v := range r.forward {
		if what := "value"; v.Op == opUndefined {
			if v.Type == r.types.label {
				what = "label"
			}
			r.failAt(v.name.start, "use of undefined %s %s", what, r.src[v.name.start:v.name.end])
		}
	}
	r.resolveWeakUses()
	for key, at := range f.taken {
		label := r.local(key)
		if label == nil || label.Op != OpLabel {
			r.failAt(at, "@%s has no such block", f.Name)
		}
		label.Block.AddressTaken = true
	}
	r.connectEdges()
	for b := f.entry; b != nil; b = b.next {
		for v := b.first; v != nil; v = v.next {
			if v.Op == OpPhi {
				r.orderPhi(v)
			}
			v.order = int64(v.body.start) * orderGap
			f.bind(v)
		}
	}
}

func (r *Reader) connectEdges() {
	f := r.f
	counts := slab.Zeroed(r.edgeIDs, f.numBlocks)
	for b := f.entry; b != nil; b = b.next {
		for i := range b.Succs {
			counts[b.Succs[i].Block.ID]++
		}
	}
	for b := f.entry; b != nil; b = b.next {
		b.Preds = r.edges.Make(int(counts[b.ID]))[:0]
	}
	for b := f.entry; b != nil; b = b.next {
		for i := range b.Succs {
			to := b.Succs[i].Block
			b.Succs[i].Index = int32(len(to.Preds))
			to.Preds = append(to.Preds, Edge{Block: b, Index: int32(i)})
		}
	}
	r.edgeIDs = counts
}

// orderPhi puts a phi's operands in the order of its block's predecessors.
func (r *Reader) orderPhi(phi *Value) {
	f, preds := r.f, phi.Block.Preds
	if len(phi.ops) != len(preds) {
		r.failAt(int32(phi.Offset()), "this phi has %s, but its block has %s", plural(len(phi.ops), "value"), plural(len(preds), "incoming edge"))
	}
	// The edges from one block are adjacent, so a cursor for each block finds the next one that is free.
	cursor := r.edgeIDs
	for i := len(preds) - 1; i >= 0; i-- {
		cursor[preds[i].Block.ID] = int32(i)
	}
	r.sorted = append(r.sorted[:0], phi.ops...)
	for i, u := range r.sorted {
		from := r.phiLabels[int(phi.order)+i]
		at := int(cursor[from.ID])
		if at >= len(preds) || preds[at].Block != from {
			r.failAt(u.labelAt, "there is no such edge from %s to this phi's block", f.Spell(from.label))
		}
		cursor[from.ID]++
		phi.ops[at] = u
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
