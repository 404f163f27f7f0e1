package text

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// metadataArg reads a node, a string, a !DIArgList or a typed value. Its values lie in r.weakUses.
func (r *Reader) metadataArg() (arg ssa.MetadataArg) {
	first := len(r.weakUses)
	switch {
	case r.Kind == token.Meta && r.Text() == "!DIArgList":
		arg.IsList = true
		r.Next()
		r.Expect('(')
		r.List(')', func() { r.weakUse(r.valueType()) })
	case r.atNode():
		arg.Node = r.nodeRef()
	case r.Kind == '!':
		arg.String = r.metadataString()
	default:
		r.weakUse(r.valueType())
	}
	arg.Values = r.weakUses[first:]
	return arg
}

// weakUse reads a value that metadata names. A local is looked up at the end, so that debug info has no say in the order of the IDs.
func (r *Reader) weakUse(t *ssa.Type) {
	w := ssa.WeakUse{Span: r.Span}
	if r.Accept(token.Local) {
		r.sawLocal(w.Span.Start)
		r.weakTypes = append(r.weakTypes, t)
	} else {
		w.Const = r.constant(t)
		w.Span.End = r.PrevEnd
	}
	r.weakUses = append(r.weakUses, w)
}

// recordOperands spells the operands of each kind of debug record: v for a value, and n for a node.
var recordOperands = map[string]string{"value": "vnnn", "declare": "vnnn", "declare_value": "vnnn", "assign": "vnnnvnn", "label": "nn"}

func (r *Reader) debugRecord() {
	at := r.Start
	kind, _ := strings.CutPrefix(r.Text(), "#dbg_")
	want := recordOperands[kind]
	if want == "" {
		fault := r.File.Errorf(int(at), "unknown debug record '%.60s'", r.Text())
		fault.Unknown = kind != r.Text()
		panic(fault)
	}
	r.Next()
	args := r.debugArgs(r.metadataArg)
	if len(args) != len(want) {
		r.Failf(at, "#dbg_%s takes %d operands, the last its location; found %d", kind, len(want), len(args))
	}
	for i := range args {
		if want[i] == 'n' && args[i].Node == nil {
			r.Failf(at, "operand %d of #dbg_%s must be a metadata node", i+1, kind)
		}
	}
	r.addRecord(ssa.Note{Kind: kind, Loc: args[len(args)-1].Node}, args[:len(args)-1])
}

var plainCall, tailCall = &ssa.CallSite{}, &ssa.CallSite{Tail: ssa.TailMay}

// debugCall reads the rest of a call to llvm.dbg.*. In the old forms, not every argument is metadata.
func (r *Reader) debugCall(kind string, tail ssa.TailKind) {
	n := ssa.Note{Kind: kind, Site: plainCall}
	args := r.debugArgs(func() ssa.MetadataArg {
		t := r.valueType()
		r.attributes(onOperand)
		if t.Kind == ssa.MetadataType {
			return r.metadataArg()
		}
		r.weakUse(t)
		return ssa.MetadataArg{Values: r.weakUses[len(r.weakUses)-1:], IsPlain: true}
	})
	if attrs := r.attributes(onCall); attrs != nil || tail != ssa.TailNone && tail != ssa.TailMay {
		n.Site = &ssa.CallSite{Tail: tail, Attrs: ssa.AttrList{Func: attrs}}
	} else if tail == ssa.TailMay {
		n.Site = tailCall
	}
	if r.Kind == '[' {
		r.Failf(r.Start, "a call to llvm.dbg.* cannot have operand bundles")
	}
	n.Loc, _ = r.attachmentList()
	r.addRecord(n, args)
}

func (r *Reader) debugArgs(read func() ssa.MetadataArg) []ssa.MetadataArg {
	r.noteArgs, r.weakUses = r.noteArgs[:0], r.weakUses[:0]
	r.Expect('(')
	r.List(')', func() { r.noteArgs = append(r.noteArgs, read()) })
	return r.noteArgs
}

func (r *Reader) addRecord(n ssa.Note, args []ssa.MetadataArg) {
	n.Span = r.claim(r.trailingComment())
	n.Open = n.Span.End != r.PrevEnd
	for w := range r.f.AddNote(&n, args).Values() {
		r.lookUpLater(w)
	}
}

// lookUpLater has [Reader.resolveWeakUses] find the value, unless it is a constant.
func (r *Reader) lookUpLater(w *ssa.WeakUse) {
	if w.Const == nil {
		r.weak = append(r.weak, w)
	}
}

func (r *Reader) resolveWeakUses() {
	for i, w := range r.weak {
		name, written := r.Src[w.Span.Start:w.Span.End], r.weakTypes[i]
		w.Value, _ = r.local(name[1:])
		if w.Value == nil {
			r.Failf(w.Span.Start, "use of undefined value %s", name)
		}
		if !r.matches(written, w.Value.Type) {
			r.Failf(w.Span.Start, "%s has type %s, but is used here as %s", name, w.Value.Type, written)
		}
	}
}
