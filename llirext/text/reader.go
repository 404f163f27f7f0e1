package text

import (
	"strconv"
	"strings"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Reader reads the functions of one module. It and they belong to one goroutine.
type Reader struct {
	parser
	// Pool has the memory of the functions that were read and have been released.
	Pool ssa.Pool
	// OnLocal, if not nil, is told where each %name that is not a type starts, in no order.
	OnLocal func(offset int32)

	f          ssa.Draft
	byName     map[string]*ssa.Value
	byNumber   numberTable[*ssa.Value]
	nextNumber int64        // the number of the next unnamed value
	forward    []*ssa.Value // those named before they were defined
	cursor     int32        // the end of the text that some item has claimed
	phis       []pendingPhi
	phiEdges   []phiEdge
	weak       []*ssa.WeakUse // whose values are yet to be looked up
	weakTypes  []*ssa.Type    // as written before each local among those

	// The instruction or debug record being read.
	spec     ssa.Spec
	site     ssa.CallSite
	operands []ssa.Operand
	targets  []ssa.Edge
	noteArgs []ssa.MetadataArg
	weakUses []ssa.WeakUse

	edgeIDs []int32
}

// pendingPhi is a phi whose edges are in the order of the text, from an index of Reader.phiEdges on.
type pendingPhi struct {
	phi   *ssa.Value
	first int
}

type phiEdge struct {
	ssa.Operand
	from *ssa.Block
	at   int32 // of the label
}

// NewReader returns a reader of m's functions. It takes over the memory of another
// reader, of any module, which must not be used again. That may be nil.
func (m *Module) NewReader(recycled *Reader) *Reader {
	r := recycled
	if r == nil {
		r = new(Reader)
	}
	r.parser, r.OnLocal = m.newParser(), nil
	return r
}

// Read parses one of the module's Funcs. The function lasts until [ssa.Func.Release], which lets the
// reader use its memory again. An error is a [*token.Error]. Read checks the grammar, the types of the
// operands, and that each name is defined; package verify checks the rest.
func (r *Reader) Read(g *ssa.Global) (_ *ssa.Func, err error) {
	defer token.Catch(&err)
	if at := r.m.entries[g.Index].unknownAt; at != 0 {
		r.MoveTo(at)
		r.Expected("an attribute")
	}
	r.reset(g)
	r.parameters()
	r.MoveTo(g.Body.Start)
	r.Next()
	r.cursor = r.trailingComment()
	r.f.Frame.Start = r.cursor
	for r.Kind != '}' && !r.Is("uselistorder") {
		r.block()
	}
	if r.f.Entry() == nil {
		r.Failf(r.Start, "a function's body needs at least one block")
	}
	for r.Is("uselistorder") {
		r.SkipUseListOrder()
		r.cursor = r.trailingComment()
	}
	if r.Kind != '}' {
		r.Expected("'}'")
	}
	r.f.Frame.End = r.cursor
	r.connect()
	return r.f.Func, nil
}

func (r *Reader) reset(g *ssa.Global) {
	r.f = ssa.NewDraft(r.m.Module, g, &r.Pool)
	r.byName = r.f.Symbols()
	r.byNumber.reset(int64(g.TextSize()))
	r.nextNumber, r.depth, r.weakTypes = 0, 0, r.weakTypes[:0]
	r.forward, r.phis, r.phiEdges, r.weak, r.typeStack = r.forward[:0], r.phis[:0], r.phiEdges[:0], r.weak[:0], r.typeStack[:0]
}

// local returns the value of a name, spelled without its %, or nil. If it is a number, it returns that too, or else -1.
func (r *Reader) local(spelling string) (*ssa.Value, int64) {
	if token.IsDigit(spelling[0]) {
		if n := token.Decimal(spelling); n >= 0 {
			return r.byNumber.get(n), n
		}
	}
	return r.byName[token.NameOf(spelling).Text], -1
}

func (r *Reader) enter(spelling string, number int64, v *ssa.Value) {
	if number >= 0 {
		r.byNumber.set(number, v)
	} else {
		r.byName[token.NameOf(spelling).Text] = v
	}
}

func (r *Reader) sawLocal(offset int32) {
	if r.OnLocal != nil {
		r.OnLocal(offset)
	}
}

// use reads the name of a local, which must have type t unless that is nil.
func (r *Reader) use(t *ssa.Type) *ssa.Value {
	r.sawLocal(r.Start)
	spelling := r.Src[r.Start+1 : r.End]
	v, number := r.local(spelling)
	switch {
	case v == nil:
		v = r.f.Forward(t, r.Start)
		r.enter(spelling, number, v)
		r.forward = append(r.forward, v)
	case v.Type == nil:
		v.Type = t
	case t != nil && !r.matches(t, v.Type):
		r.Failf(r.Start, "%s has type %s, but is used here as %s", r.Text(), v.Type, t)
	}
	r.Next()
	return v
}

// nameAt returns the local's name that starts at an offset, with its %.
func (r *Reader) nameAt(offset int) string { return r.Src[offset:r.NameEnd(offset)] }

// define returns the value for a definition. spelling is its name without the sigil, or empty.
func (r *Reader) define(spelling string, at int32, t *ssa.Type) *ssa.Value {
	r.sawLocal(at)
	v, number := r.byNumber.get(r.nextNumber), r.nextNumber
	if spelling != "" && spelling != `""` {
		v, number = r.local(spelling)
	}
	name := ssa.Local{Spelling: spelling}
	if number >= 0 || token.DigitsEnd(spelling, 0) == len(spelling) {
		if number < r.nextNumber || number >= 1<<31-1 {
			r.Failf(at, "this must be numbered %%%d or higher", r.nextNumber)
		}
		name, r.nextNumber = ssa.Local{Number: int32(number)}, number+1
	} else if token.IsDigit(spelling[0]) { // a label such as 1st: needs quotes after a %
		name.Spelling = token.Quote(spelling)
	}
	switch {
	case v == nil:
		v = r.f.Forward(t, at)
		r.enter(spelling, number, v)
	case v.IsDefined():
		r.Failf(at, "%%%s is defined twice", spelling)
	case v.Type != nil && !r.matches(v.Type, t):
		r.Failf(int32(v.Offset()), "%s has type %s, but is used here as %s", r.nameAt(v.Offset()), t, v.Type)
	}
	r.f.Name(v, name)
	return v
}

func (r *Reader) parameters() {
	for i, name := range r.f.Params {
		spelling := ""
		if name.End != 0 {
			spelling = r.Src[name.Start+1 : name.End]
		}
		r.f.Param(r.define(spelling, max(name.Start, r.f.Span.Start), r.f.Type.Fields[i]))
	}
}

// trailingComment returns the end of the line comment that follows the last token on its
// line, or else the end of that token.
func (r *Reader) trailingComment() int32 {
	if r.Commented {
		i := int(r.PrevEnd)
		for r.Src[i] == ' ' || r.Src[i] == '\t' {
			i++
		}
		if r.Src[i] == ';' {
			return int32(r.CommentEnd(i))
		}
	}
	return r.PrevEnd
}

// claimComments makes a note of the comments before the current token, which leaves only
// white space between the cursor and the token.
func (r *Reader) claimComments() {
	if !r.Commented {
		return
	}
	if gap := strings.TrimRight(r.Src[r.cursor:r.Start], " \t\r\n"); gap != "" {
		r.f.AddNote(&ssa.Note{Span: r.claim(r.cursor + int32(len(gap))), Open: true}, nil)
	}
}

// claim returns the text from the cursor to an end, and moves the cursor there.
func (r *Reader) claim(end int32) token.Span {
	at := token.Span{Start: r.cursor, End: end}
	r.cursor = end
	return at
}

func (r *Reader) block() {
	at, spelling := ssa.Source{Lead: r.cursor, Start: r.Start, End: r.Start, Tail: r.cursor}, ""
	if r.Kind == token.Label {
		r.claimComments()
		at.Lead, at.End, spelling = r.cursor, r.End, r.Src[r.Start:r.End-1]
		r.Next()
		r.cursor = r.trailingComment()
		at.Tail = r.cursor
	}
	b := r.f.Label(r.define(spelling, at.Start, r.types.Label), at)
	for b.Term() == nil || !b.Term().Op.IsTerminator() {
		r.claimComments()
		switch r.Kind {
		case token.Record:
			r.debugRecord()
		case token.Label, '}':
			r.Failf(r.Start, "block %s ends without a terminator", r.f.Spell(b.Label()))
		default:
			r.instruction()
		}
	}
}

// connect runs when all names are known: it builds the edges and gives the phis their operands.
func (r *Reader) connect() {
	for _, v := range r.forward {
		if v.IsDefined() {
			continue
		}
		what := "value"
		if v.Type == r.types.Label {
			what = "label"
		}
		r.Failf(int32(v.Offset()), "use of undefined %s %s", what, r.nameAt(v.Offset()))
	}
	r.resolveWeakUses()
	r.findAddressed()
	r.edgeIDs = slab.Zeroed(r.edgeIDs, r.f.NumBlocks())
	r.f.Connect(r.edgeIDs)
	for _, p := range r.phis {
		r.orderPhi(p.phi, r.phiEdges[p.first:p.first+p.phi.NumOperands()])
	}
}

func (r *Reader) findAddressed() {
	taken := r.m.entries[r.f.Index].taken
	if len(taken) > 0 {
		r.f.Addressed = map[token.Name]*ssa.Block{}
	}
	for key, at := range taken {
		label, _ := r.local(key.String())
		if label == nil || label.Op != ssa.OpLabel {
			r.Failf(at, "@%s has no such block", r.f.Global.Name)
		}
		label.Block.AddressTaken, r.f.Addressed[key] = true, label.Block
	}
}

// orderPhi puts a phi's operands in the order of its block's predecessors.
func (r *Reader) orderPhi(phi *ssa.Value, edges []phiEdge) {
	preds := phi.Block.Preds
	if len(edges) != len(preds) {
		r.Failf(int32(phi.Offset()), "this phi has %s, but its block has %s", plural(len(edges), "value"), plural(len(preds), "incoming edge"))
	}
	// The edges from one block are adjacent, so a cursor for each block finds the next one that is free.
	cursor := r.edgeIDs
	for i := len(preds) - 1; i >= 0; i-- {
		cursor[preds[i].Block.ID] = int32(i)
	}
	r.operands = slab.Zeroed(r.operands, len(edges))
	for _, e := range edges {
		at := int(cursor[e.from.ID])
		if at >= len(preds) || preds[at].Block != e.from {
			r.Failf(e.at, "there is no such edge from %s to this phi's block", r.f.Spell(e.from.Label()))
		}
		cursor[e.from.ID]++
		r.operands[at] = e.Operand
	}
	r.f.OrderPhi(phi, r.operands)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
