package text

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

func (r *Reader) tailMarker() ssa.TailKind {
	switch {
	case r.AcceptWord("tail"):
		return ssa.TailMay
	case r.AcceptWord("musttail"):
		return ssa.TailMust
	case r.AcceptWord("notail"):
		return ssa.TailNever
	}
	return ssa.TailNone
}

// call reads a call, an invoke or a callbr. It reports false if that was a call to
// llvm.dbg.*, which is kept as a note, like a debug record.
func (r *Reader) call(tail ssa.TailKind) bool {
	in, site := &r.spec, &r.site
	*site = ssa.CallSite{Tail: tail, Attrs: ssa.AttrList{Params: site.Attrs.Params[:0]}}
	in.Site, site.Convention = site, r.convention()
	site.Attrs.Result = r.attributes(onOperand)
	site.HasAddrSpace = r.Is("addrspace")
	site.AddrSpace = r.addrSpace()
	in.Type = r.typ()
	if in.Type.Kind == ssa.FuncType {
		in.Type, in.Elem = in.Type.Elem, in.Type
	}
	r.checkResult(in.Type, r.Start)
	if kind, ok := strings.CutPrefix(r.Text(), "@llvm.dbg."); ok && in.Op == ssa.OpCall && in.Type.Kind == ssa.VoidType && in.Flags == 0 {
		r.Next()
		r.debugCall(kind, tail)
		return false
	}
	r.value(nil)
	r.Expect('(')
	r.List(')', func() {
		if r.acceptDots() {
			site.PassesOn = true
			return
		}
		t := r.valueType()
		site.Attrs.Params = append(site.Attrs.Params, r.attributes(onOperand))
		r.argument(t)
	})
	site.Attrs.Func = r.attributes(onCall)
	if r.Accept('[') {
		if r.Kind == ']' {
			r.Expected("a bundle's tag")
		}
		r.List(']', r.bundle)
	}
	r.callTargets()
	return true
}

// argument reads the value of an argument of type t.
func (r *Reader) argument(t *ssa.Type) {
	if t.Kind != ssa.MetadataType {
		r.value(t)
		return
	}
	start := r.Start
	r.weakUses = r.weakUses[:0]
	arg := r.metadataArg()
	arg.Values = slices.Clone(arg.Values)
	for i := range arg.Values {
		r.lookUpLater(&arg.Values[i])
	}
	c := ssa.NewConst(ssa.Const{Kind: ssa.ConstMetadata, Typ: t, Metadata: &arg}, r.since(start))
	r.operands = append(r.operands, ssa.Operand{Value: r.f.Const(c), Span: token.Span{Start: start, End: r.PrevEnd}})
}

func (r *Reader) bundle() {
	tag, before := r.Take(token.String, "a bundle's tag"), len(r.operands)
	r.Expect('(')
	r.List(')', func() { r.argument(r.valueType()) })
	r.site.Bundles = append(r.site.Bundles, ssa.Bundle{Tag: tag, NumOperands: int32(len(r.operands) - before)})
}

func (r *Reader) callTargets() {
	switch r.spec.Op {
	case ssa.OpInvoke:
		r.ExpectWord("to")
		r.target()
		r.ExpectWord("unwind")
		r.target()
	case ssa.OpCallBr:
		r.ExpectWord("to")
		r.target()
		r.Expect('[')
		r.List(']', r.target)
	}
}
