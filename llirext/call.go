package llirext

import "strings"

// Call is what is known about a call, an invoke or a callbr, from its own attributes and its callee's.
type Call struct {
	// Callee is nil unless the call is direct and agrees with the callee's type.
	Callee *Global
	// Attrs and Result are the attributes of the call and of what it returns.
	Attrs, Result Attrs
	Intrinsic     Intrinsic
	// NumArgs counts the arguments, which are operands 1 to NumArgs.
	NumArgs int32
	// Tail is set if the call promises not to touch the caller's allocas.
	Tail bool
	// Fixed marks a call that may be neither merged with an equal one nor moved.
	Fixed bool
	// Bundled is set if it has operand bundles.
	Bundled bool

	sideEffects bool
	cuts        []span // attributes that a merge has dropped
}

// call reads a call, an invoke or a callbr. It reports false if that was a call to
// llvm.dbg.*, which is kept as a note, like a debug record.
func (r *Reader) call(tail string) bool {
	in := &r.inst
	c := Call{Tail: tail == "tail" || tail == "musttail", Fixed: tail == "musttail"}
	r.convention()
	r.attributes(&c.Result, onResult)
	r.addrSpace(0)
	signature := r.typ()
	if in.Type = signature; signature.Kind == FuncType {
		in.Type, r.shape.Elem = signature.Elem, signature
	}
	if r.kind == tokGlobal && strings.HasPrefix(r.text(), "@llvm.dbg.") && in.Op == OpCall && in.Type.Kind == VoidType {
		r.debugCall()
		return false
	}
	isAsm := r.is("asm")
	r.value(nil)
	if isAsm {
		text := r.operands[0].def.Const.text
		c.sideEffects = strings.Contains(text[:strings.IndexByte(text, '"')], "sideeffect")
	}
	r.expect('(')
	r.list(')', func() {
		if r.accept(tokDots) { // musttail passes its own variable arguments on
			return
		}
		t, attrs := r.operandType(), Attrs{}
		r.attributes(&attrs, len(r.operands))
		r.argument(t)
		r.operands[len(r.operands)-1].attrs = uint16(attrs.Set)
	})
	c.NumArgs = int32(len(r.operands) - 1)
	r.attributes(&c.Attrs, onCall)
	r.inherit(&c)
	if r.accept('[') {
		c.Bundled = true
		r.list(']', func() { r.bundle(&c) })
	}
	r.callTargets()
	r.summarize(&c)
	in.Call = r.calls.New()
	*in.Call = c
	return true
}

// argument reads the value of an argument of type t.
func (r *Reader) argument(t *Type) {
	if t.Kind != MetadataType {
		r.value(t)
		return
	}
	start, weak := r.start, len(r.weak)
	if r.metadataOperand(); len(r.weak) > weak {
		r.inst.state |= hasLocalMD
	}
	c := r.consts.intern(&Const{Typ: t, text: r.src[start:r.prevEnd]})
	r.operands = append(r.operands, Use{def: r.f.constant(c), span: span{start, r.prevEnd}})
}

func (r *Reader) callTargets() {
	switch r.inst.Op {
	case OpInvoke:
		r.expectWord("to")
		r.target()
		r.expectWord("unwind")
		r.target()
	case OpCallBr:
		r.expectWord("to")
		r.target()
		r.expect('[')
		r.list(']', r.target)
	}
}

// inherit adds what the callee's declaration promises.
func (r *Reader) inherit(c *Call) {
	callee, args := r.operands[0].def.Const, r.operands[1:]
	if callee == nil || callee.Kind != ConstAddress || callee.Offset != 0 || callee.Global.Kind != Function {
		return
	}
	g := callee.Global
	// What restricts the optimizer holds even for a call that disagrees with the declaration.
	c.Attrs.Set |= g.Attrs.Set & (ReturnsTwice | Convergent | NoMerge | NoDuplicate | UnknownAttr)
	if g.end != 0 && !agrees(g.Type, r.inst.Type, args) {
		return
	}
	c.Callee = g
	if c.Attrs.add(g.Attrs); !c.Attrs.Has(NoBuiltin) && !r.f.Attrs.Has(NoBuiltin) {
		c.Attrs.Set |= g.allocates
	}
	c.Result.add(g.Result)
	for i := range g.Params {
		args[i].attrs |= uint16(g.Params[i].Set)
	}
	if c.Intrinsic = g.Intrinsic; c.Intrinsic > OtherIntrinsic && !c.Intrinsic.fits(r.inst.Type, args) {
		c.Intrinsic = OtherIntrinsic
	}
	if c.Intrinsic >= MemSet && c.Intrinsic <= LifetimeEnd {
		for i := range args {
			args[i].attrs |= uint16(KeepsNoAccess)
		}
		if c.Intrinsic == MemCopy {
			args[1].attrs |= uint16(NoWrite)
		}
	}
}

func agrees(signature, result *Type, args []Use) bool {
	if len(args) < len(signature.Fields) || len(args) > len(signature.Fields) && !signature.Variadic || !signature.Elem.Matches(result) {
		return false
	}
	for i, want := range signature.Fields {
		if !want.Matches(args[i].def.Type) {
			return false
		}
	}
	return true
}

// fits reports whether a call has the operands that the passes take for granted in this intrinsic.
func (id Intrinsic) fits(result *Type, args []Use) bool {
	is := func(i int, kind TypeKind) bool { return i >= 0 && i < len(args) && args[i].def.Type.Kind == kind }
	same := func(i int, t *Type) bool { return i < len(args) && args[i].def.Type == t }
	switch {
	case id == MemSet:
		return len(args) == 4 && is(0, PointerType) && is(1, IntType) && args[1].def.Type.Bits == 8 && is(2, IntType)
	case id == MemCopy:
		return len(args) == 4 && is(0, PointerType) && is(1, PointerType) && is(2, IntType)
	case id == LifetimeStart || id == LifetimeEnd || id == InvariantStart:
		return is(len(args)-1, PointerType)
	case id == Assume:
		return is(0, IntType) && args[0].def.Type.Bits == 1
	case id == ScopeDecl:
		return is(0, MetadataType)
	case id == Launder:
		return is(0, PointerType) && result.Kind == PointerType
	case id == MaskedLoad:
		return len(args) >= 3 && is(0, PointerType) && same(len(args)-1, result) && is(len(args)-2, VectorType)
	case id == MaskedStore:
		return len(args) >= 3 && is(0, VectorType) && is(1, PointerType) && is(len(args)-1, VectorType)
	case id >= SAddOverflow && id <= UMulOverflow:
		return len(result.Fields) == 2 && result.Kind == StructType && same(0, result.Fields[0]) && same(1, result.Fields[0]) &&
			result.Fields[0].Scalar().Kind == IntType && result.Fields[1].Scalar().Kind == IntType && result.Fields[1].Scalar().Bits == 1
	case id >= SMax && id <= UMin || id == Commutes:
		return same(0, result) && same(1, result)
	case id >= Abs && id <= BSwap || id == Expect:
		return same(0, result)
	}
	return true
}

func (r *Reader) bundle(c *Call) {
	switch tag := r.take(tokString, "a bundle's tag"); {
	case c.Intrinsic == Assume, tag == `"funclet"`, tag == `"ptrauth"`, tag == `"kcfi"`, tag == `"convergencectrl"`:
	case tag == `"deopt"`:
		c.Attrs.ruledOut &^= reads
	default:
		c.Attrs.ruledOut = 0
	}
	r.expect('(')
	r.list(')', func() { r.argument(r.operandType()) })
}

// summarize draws the conclusions that every pass needs.
func (r *Reader) summarize(c *Call) {
	in := &r.inst
	if c.Intrinsic == MemSet || c.Intrinsic == MemCopy {
		if r.shape.Volatile = !r.operands[4].def.IsZero(); r.shape.Volatile {
			c.Attrs.Set &^= WillReturn
		}
	}
	if c.sideEffects || c.Attrs.Has(UnknownAttr|ReturnsTwice) {
		c.Attrs.ruledOut = 0
		c.Attrs.Set &^= WillReturn | Speculatable
	}
	for i := range r.operands {
		u := &r.operands[i]
		if u.Attrs()&ByVal != 0 { // the copy is made whatever the callee promises
			c.Attrs.ruledOut &^= ArgMem & reads
			u.attrs = u.attrs&^uint16(NoRead) | uint16(NoWrite|KeepsNoAccess)
		}
		c.Fixed = c.Fixed || u.Attrs()&Pinned != 0 && u.def.Const == nil
	}
	r.f.CallsReturnsTwice = r.f.CallsReturnsTwice || c.Attrs.Has(ReturnsTwice)
	// A coroutine may resume on another thread, where even a call that reads nothing differs.
	threadBound := r.f.Attrs.Has(Coroutine) && c.Intrinsic <= OtherIntrinsic
	c.Fixed = c.Fixed || c.Bundled || c.sideEffects || threadBound || in.Op != OpCall || in.state&hasLocalMD != 0 ||
		in.Type.Kind == TokenType || c.Attrs.Has(Convergent|NoMerge|NoDuplicate|ReturnsTwice|StrictFP|UnknownAttr)
}
