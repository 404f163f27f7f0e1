package mergefunc

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// encoder spells all that a function means, so that no two different functions are spelled alike.
type encoder struct {
	f       *ssa.Func
	buf     []byte
	numbers []int32 // by value ID
	callees []*ssa.Global
	// unique is set if the function has something that is not compared.
	unique bool
}

// encoders lets the workers reuse their memory.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

// shapeOf returns that of a function, or nil if no other can be the same.
func shapeOf(f *ssa.Func) *shape {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	*e = encoder{f: f, buf: e.buf[:0], numbers: slab.Zeroed(e.numbers, f.NumValues())}
	next := 0
	number := func(v *ssa.Value) {
		next++
		e.numbers[v.ID] = int32(next)
	}
	for _, param := range f.Args {
		number(param)
	}
	for b := range f.Blocks() {
		number(b.Label())
		for v := range b.Instructions() {
			number(v)
		}
	}
	e.header()
	for v := range f.Instructions() {
		e.instruction(v)
	}
	if e.unique {
		return nil
	}
	return &shape{string(e.buf), e.callees}
}

func (e *encoder) number(numbers ...int) {
	for _, n := range numbers {
		e.buf = binary.AppendUvarint(e.buf, uint64(n))
	}
}

func (e *encoder) local(v *ssa.Value) { e.number(int(e.numbers[v.ID])) }

func (e *encoder) text(texts ...string) {
	for _, text := range texts {
		e.number(len(text))
		e.buf = append(e.buf, text...)
	}
}

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) typ(t *ssa.Type) {
	e.flag(t != nil)
	if t != nil {
		e.number(int(t.ID))
	}
}

func (e *encoder) header() {
	f := e.f
	e.typ(f.Type)
	e.text(f.Convention, f.GC)
	e.number(int(f.Align), int(f.AddrSpace))
	e.flag(f.Personality != nil)
	if f.Personality != nil {
		e.text(f.Personality.Ident())
	}
	e.flag(f.Subprogram() != nil) // the calls of a function that has none may lack the location that the other demands
	e.attributes(&f.Written, len(f.Args))
	e.attachments(f.Attachments)
}

func (e *encoder) attributes(list *ssa.AttrList, params int) {
	e.attributeSet(list.Func)
	e.attributeSet(list.Result)
	for i := range params {
		e.attributeSet(list.Param(i))
	}
}

func (e *encoder) attributeSet(set *ssa.AttrSet) {
	e.number(len(set.List()))
	for _, a := range set.List() {
		e.text(a.Name, a.Value)
		e.typ(a.Type)
	}
}

func (e *encoder) instruction(v *ssa.Value) {
	e.number(int(v.Op), int(v.Flags), int(v.Pred), int(v.Ordering), int(v.Align()), v.NumOperands())
	e.flag(v.Volatile)
	e.flag(v.StatesAlign())
	e.typ(v.Type)
	e.typ(v.Elem)
	e.flag(v.HasDetails())
	if v.HasDetails() {
		e.text(fmt.Sprint(*v.Details))
	}
	for i := range v.NumOperands() {
		e.operand(v.Operand(i))
		if v.Op == ssa.OpPhi {
			e.local(v.Block.Preds[i].Block.Label())
		}
	}
	if v.Op.IsTerminator() {
		e.number(len(v.Block.Succs))
		for _, out := range v.Block.Succs {
			e.local(out.Block.Label())
		}
	}
	if c := v.Call; c != nil {
		e.text(c.Site.Convention)
		e.number(int(c.Site.Tail), int(c.Site.AddrSpace))
		e.attributes(&c.Site.Attrs, int(c.NumArgs))
		e.unique = e.unique || c.Bundled || c.Site.PassesOn || c.Attrs.Has(ssa.AttrNoMerge)
	}
	e.attachments(v.Attachments)
}

func (e *encoder) operand(x *ssa.Value) {
	e.local(x)
	switch c := x.Const; {
	case c == nil:
	case c.Kind == ssa.ConstMetadata:
		e.node(e.f.Module.Node(c.Metadata.Node))
		e.text(c.Metadata.String)
		e.unique = e.unique || len(c.Metadata.Values) > 0
	case c.Kind != ssa.ConstAddress || c.Expr != nil || c.Global.Kind != ssa.GlobalFunction || c.Global.Index < 0:
		e.typ(c.Typ)
		e.buf = append(c.AppendIdent(e.buf), 0)
	case c.Global.Index == e.f.Index:
		e.text("itself")
	default:
		e.text("callee")
		e.typ(c.Typ)
		e.callees = append(e.callees, c.Global)
	}
}

func (e *encoder) attachments(all *ssa.Attachments) {
	for _, a := range all.List() {
		node := e.f.Module.Node(a.Node)
		switch {
		case a.Kind == ssa.MDDebug || a.Kind == ssa.MDAssignID || a.Name == "heapallocsite":
		case a.Kind == ssa.MDLoop: // each loop has a node of its own, which only debug info may have asked for
			for i := 1; i < node.Len(); i++ {
				if hint := node.Node(i); hint == nil || hint.Kind == "" {
					e.text(a.Name)
					e.node(hint)
				}
			}
		default:
			e.text(a.Name)
			e.node(node)
		}
	}
	e.text("")
}

// node spells a tuple by its contents.
func (e *encoder) node(n *ssa.Node) {
	if n != nil && (n.Distinct || n.Kind != "") {
		e.unique = true
		return
	}
	e.number(n.Len())
	for i := range n.Len() {
		switch op := n.Operand(i); {
		case op.Node != nil: // a tuple of the file, which is the only one with those contents
			e.unique = e.unique || op.Node.Kind != ""
			e.text("node")
			e.number(int(op.Node.ID))
		case op.Const != nil:
			e.text(op.Const.String())
		default:
			e.unique = e.unique || op.Ref != nil
			e.text(op.Text)
		}
	}
}
