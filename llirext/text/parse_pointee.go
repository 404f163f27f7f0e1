package text

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// matches reports whether a value of type u may stand where t is written.
func (p *parser) matches(t, u *ssa.Type) bool {
	return t == u || !p.exactPointers && t.Matches(u)
}

func (p *parser) checkPointee(pointer, want *ssa.Type, at int32) {
	if pointer.Elem != want {
		p.Failf(at, "expected a pointer to %s, found %s", want, pointer)
	}
}

// CheckPointees reads a global as LLVM 14 does, and returns the first place where a typed pointer points to
// the wrong type, or a call disagrees with its callee. Later releases read every pointer as ptr, as [Reader.Read] does.
func (r *Reader) CheckPointees(g *ssa.Global) (err error) {
	defer token.Catch(&err)
	r.exactPointers, r.addresses = true, nil
	defer func() { r.exactPointers = false }()
	switch {
	case !g.Defined:
	case g.Kind != ssa.GlobalFunction:
		r.initializer(g)
	default:
		f, err := r.Read(g)
		if err != nil {
			return err
		}
		defer f.Release()
		r.checkPointees(f)
	}
	return nil
}

func (r *Reader) checkPointees(f *ssa.Func) {
	for v := range f.Instructions() {
		switch v.Op {
		case ssa.OpLoad, ssa.OpAtomicRMW:
			r.operandPointsTo(v, 0, v.Type)
		case ssa.OpStore:
			r.operandPointsTo(v, 1, v.AccessType())
		case ssa.OpCmpXchg:
			r.operandPointsTo(v, 0, v.AccessType())
			r.operandHasType(v, 2, v.AccessType())
		case ssa.OpGEP:
			r.operandPointsTo(v, 0, v.Elem)
		case ssa.OpSelect:
			r.operandHasType(v, 2, v.Type)
		case ssa.OpInsertElement:
			r.operandHasType(v, 1, v.Type.Elem)
		case ssa.OpShuffleVector:
			r.operandHasType(v, 1, v.Operand(0).Type)
		case ssa.OpCall, ssa.OpInvoke, ssa.OpCallBr:
			r.checkCallee(v)
		}
	}
}

func (r *Reader) operandPointsTo(v *ssa.Value, i int, want *ssa.Type) {
	r.checkPointee(v.Operand(i).Type.Scalar(), want, int32(v.Use(i).Offset()))
}

func (r *Reader) operandHasType(v *ssa.Value, i int, want *ssa.Type) {
	if found := v.Operand(i).Type; found != want {
		r.Failf(int32(v.Use(i).Offset()), "expected a value of type %s, found %s", want, found)
	}
}

func (r *Reader) checkCallee(call *ssa.Value) {
	written := call.Signature(r.types)
	for i, want := range written.Fields {
		r.operandHasType(call, i+1, want)
	}
	callee := call.Operand(0)
	if c := callee.Const; c != nil && (c.Kind != ssa.ConstAddress && c.Expr == nil || c.Global != nil && c.Global.Implicit) {
		return // it takes its type from the call
	}
	pointer := callee.Type
	if c := callee.Const; c != nil && c.Expr != nil && c.Expr.Keyword != "" { // such as no_cfi, which has its operand's type
		pointer = c.Expr.Args[0].Typ
	}
	if pointer.Kind == ssa.PointerType && pointer.Elem != written {
		r.Failf(int32(call.Use(0).Offset()), "%.60s has type %s, but is called here as %s", r.f.Spell(callee), pointer.Elem, written)
	}
}
