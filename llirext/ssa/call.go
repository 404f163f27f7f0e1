package ssa

import "strings"

// TailKind is the marker before a call.
type TailKind uint8

// The markers.
const (
	TailNone TailKind = iota
	// TailMay is "tail": the call does not touch the caller's allocas.
	TailMay
	TailMust
	TailNever
)

func (k TailKind) String() string {
	return [...]string{TailMay: "tail", TailMust: "musttail", TailNever: "notail"}[k]
}

// CallSite is what a call, an invoke or a callbr says by itself.
type CallSite struct {
	Attrs      AttrList
	Convention string
	// Bundles say how the operands after the arguments are grouped.
	Bundles []Bundle
	// AddrSpace is that of the callee, if HasAddrSpace says that it is written.
	AddrSpace    uint32
	HasAddrSpace bool
	Tail         TailKind
	// PassesOn marks a musttail call that hands on its function's own variable arguments.
	PassesOn bool
}

// Bundle is an operand bundle.
type Bundle struct {
	// Tag has its quotes.
	Tag         string
	NumOperands int32
}

// Call is a call site, and what follows from it and from its callee.
type Call struct {
	Site CallSite
	// Callee is nil unless the call is direct and agrees with the callee's type.
	Callee *Global
	// Attrs and Result are the attributes of the call and of what it returns.
	Attrs, Result Attrs
	Intrinsic     Intrinsic
	// Library is set if the call may be taken to mean that function.
	Library Library
	// isBuiltin is set if the callee is only declared, and nothing forbids taking it for what its name or its allockind says.
	isBuiltin bool
	// NumArgs counts the arguments, which are operands 1 to NumArgs.
	NumArgs int32
	// Tail is set if the call promises not to touch the caller's allocas.
	Tail bool
	// Fixed marks a call that may be neither merged with an equal one nor moved.
	Fixed bool
	// Bundled is set if it has operand bundles.
	Bundled bool
}

// SetCallSite gives a call other attributes, another convention or another tail marker. Its bundles must stay.
func (f *Func) SetCallSite(call *Value, site CallSite) {
	call.Call.Site = site
	f.redescribe(call)
	f.altered(call)
}

// redescribe works out again what a call may do. To the observer it is then another instruction.
func (f *Func) redescribe(call *Value) {
	if f.Observer != nil {
		f.Observer.Removing(call)
	}
	f.describe(call)
	if f.Observer != nil {
		f.Observer.Inserted(call)
	}
}

// HasStaleCalls reports whether a call has got another callee since [Func.DescribeCalls].
func (f *Func) HasStaleCalls() bool { return f.staleCalls }

// DescribeCalls works out again what each call may do. A [Call] keeps that, since every pass asks for it many
// times, and since MemorySSA needs it to hold still: so a call that became direct, or new [Func.Prototypes], show only from here on.
func (f *Func) DescribeCalls() {
	for v := range f.Instructions() {
		if v.Call != nil {
			f.describe(v)
		}
	}
	f.staleCalls = false
}

// locateCall gives a direct call a location if it has none, as LLVM demands between functions with debug info.
func (f *Func) locateCall(v *Value) {
	if v.Call == nil || v.Loc != nil {
		return
	}
	if callee := v.Operand(0).Const; callee != nil && callee.Global != nil && callee.Global.Subprogram() != nil {
		f.SetLoc(v, f.NoLine())
	}
}

// describe works out what a call may do, from what it says itself, from its callee and from its bundles.
func (f *Func) describe(v *Value) {
	c := v.Call
	site := &c.Site
	c.Callee, c.Intrinsic = nil, NotIntrinsic
	c.Attrs, c.Result = site.Attrs.Func.Summary(), site.Attrs.Result.Summary()
	c.Tail = site.Tail == TailMay || site.Tail == TailMust
	c.Bundled = len(site.Bundles) > 0
	c.NumArgs = int32(len(v.ops) - 1)
	for _, b := range site.Bundles {
		c.NumArgs -= b.NumOperands
	}
	c.Library, c.isBuiltin = NotLibrary, false
	args := v.ops[1 : 1+c.NumArgs]
	for i := range args {
		args[i].attrs = 0
		if set := site.Attrs.Param(i); set != nil {
			args[i].attrs = uint16(set.summary.Set)
		}
	}
	f.inherit(v, args)
	for _, b := range site.Bundles {
		c.allowFor(b)
	}
	f.summarize(v)
}

// inherit adds what the callee promises.
func (f *Func) inherit(v *Value, args []Use) {
	c, callee := v.Call, v.ops[0].def.Const
	if callee == nil || callee.Kind != ConstAddress || callee.Offset != 0 || callee.Global.Kind != GlobalFunction {
		return
	}
	g := callee.Global
	// What restricts the optimizer holds even for a call that disagrees with the declaration.
	c.Attrs.Set |= g.Attrs.Set & (AttrReturnsTwice | AttrConvergent | AttrNoMerge | AttrNoDuplicate | AttrUnknown)
	if !g.Implicit && !agrees(g.Type, v.Type, args) {
		return
	}
	known := &g.Prototype
	isLibrary := g.Intrinsic == NotIntrinsic && !c.Attrs.Has(AttrNoBuiltin) && !f.Attrs.Has(AttrNoBuiltin)
	if f.Prototypes != nil && (g.Defined || isLibrary) {
		if found := f.Prototypes(g); found != nil {
			known = found
		}
	}
	c.Callee = g
	c.Attrs.add(known.Attrs)
	c.Result.add(known.Result)
	isForbidden := c.Attrs.Has(AttrNoBuiltin) || f.Attrs.Has(AttrNoBuiltin)
	c.isBuiltin = !g.Defined && !c.Bundled && (!isForbidden || c.Attrs.Has(AttrBuiltin))
	if c.isBuiltin && g.library != nil {
		c.Library = g.library.id
	}
	if c.Result.Has(AttrNoAlias) {
		c.Attrs.Set |= c.Library.allocates()
	}
	for i, set := range known.Written.Params {
		if set != nil {
			args[i].attrs |= uint16(set.summary.Set)
		}
	}
	c.Intrinsic = g.Intrinsic
	if c.Intrinsic == NotIntrinsic {
		return
	}
	if !c.Intrinsic.fits(v.Type, args) {
		c.Intrinsic = IntrinsicOther
	}
	if c.Intrinsic.IsTransfer() || c.Intrinsic.isLifetime() {
		for i := range args {
			args[i].attrs |= uint16(AttrKeepsNoAccess | AttrNoCapture)
		}
	}
	if c.Intrinsic == IntrinsicMemCopy {
		args[1].attrs |= uint16(AttrNoWrite)
	}
}

// agrees reports whether the result and the arguments of a call fit a signature.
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

// allowFor widens the call's effects by those of a bundle.
func (c *Call) allowFor(b Bundle) {
	switch tag := b.Tag; {
	case c.Intrinsic == IntrinsicAssume, tag == `"funclet"`, tag == `"ptrauth"`, tag == `"kcfi"`, tag == `"convergencectrl"`:
	case tag == `"deopt"`:
		c.Attrs.ruledOut &^= Reads
	default:
		c.Attrs.ruledOut = 0
	}
}

// summarize draws the conclusions that every pass needs.
func (f *Func) summarize(v *Value) {
	c, callee := v.Call, v.ops[0].def
	v.Volatile = c.Intrinsic.IsTransfer() && !v.ops[4].def.IsZero()
	if v.Volatile {
		c.Attrs.Set &^= AttrWillReturn
	}
	sideEffects := callee.IsConst(ConstAsm) && strings.Contains(callee.Const.Data, "sideeffect")
	if sideEffects || c.Attrs.Has(AttrUnknown|AttrReturnsTwice) {
		c.Attrs.ruledOut = 0
		c.Attrs.Set &^= AttrWillReturn | AttrSpeculatable
	}
	// A coroutine may resume on another thread, where even a call that reads nothing differs.
	threadBound := f.Attrs.Has(AttrCoroutine) && (c.Intrinsic == NotIntrinsic || c.Intrinsic == IntrinsicOther)
	c.Fixed = c.Site.Tail == TailMust || c.Bundled || sideEffects || threadBound || v.Op != OpCall || v.Type.Kind == TokenType ||
		c.Attrs.Has(AttrConvergent|AttrNoMerge|AttrNoDuplicate|AttrReturnsTwice|AttrStrictFP|AttrUnknown)
	for i := range v.ops {
		u := &v.ops[i]
		if u.Attrs()&AttrByVal != 0 { // the copy is made whatever the callee promises
			c.Attrs.ruledOut &^= ArgMem & Reads
			u.attrs = u.attrs&^uint16(AttrNoRead) | uint16(AttrNoWrite|AttrKeepsNoAccess|AttrNoCapture)
		}
		if u.def.Const == nil && u.Attrs()&AttrPinned != 0 {
			c.Fixed = true
		}
		if u.def.IsConst(ConstMetadata) && u.def.Const.Metadata.isLocal() {
			c.Fixed = true
			c.Attrs.Set |= AttrNoDuplicate
			v.state |= altered // the values that it names may change unseen
		}
	}
	f.CallsReturnsTwice = f.CallsReturnsTwice || c.Attrs.Has(AttrReturnsTwice)
}

// Signature returns the type of function that a call takes its callee for.
func (v *Value) Signature(types *Types) *Type {
	if v.Elem != nil {
		return v.Elem
	}
	params := make([]*Type, v.Call.NumArgs)
	for i := range params {
		params[i] = v.ops[i+1].def.Type
	}
	return types.Function(v.Type, params, false)
}

// InvokeToCall replaces an invoke by a call and a branch to its normal successor, and returns the call.
func (f *Func) InvokeToCall(invoke *Value) *Value {
	spec := invoke.Spec()
	spec.Op, spec.Attachments = OpCall, spec.Attachments.Without(func(a Attachment) bool { return a.Kind == MDProf || a.Kind == MDLoop })
	call := f.Insert(spec, invoke, invoke.Operands()...)
	call.notes.prepend(&invoke.notes)
	f.TakeName(call, invoke)
	f.ReplaceUses(invoke, call)
	f.Jump(invoke.Block, 0)
	return call
}

// CallToInvoke replaces a call by an invoke that unwinds along a new edge, and returns it.
// What followed the call goes to a new block.
func (f *Func) CallToInvoke(call *Value, unwind Target) *Value {
	b := call.Block
	f.SplitBlock(call.next, "cont")
	spec, site := call.Spec(), call.Call.Site
	site.Tail = TailNone
	spec.Op, spec.Flags, spec.Site = OpInvoke, 0, &site
	invoke := f.TerminateWith(b, spec, call.Operands(), []Target{Existing(b, 0), unwind})
	f.TakeName(invoke, call)
	f.ReplaceUses(call, invoke)
	f.Remove(call)
	return invoke
}

// MustTailCall returns the musttail call before a ret, or nil.
func (v *Value) MustTailCall() *Value {
	last := v.Prev()
	if last != nil && last.Op == OpBitCast {
		last = last.Prev()
	}
	if last == nil || last.Call == nil || last.Call.Site.Tail != TailMust {
		return nil
	}
	return last
}

// Access returns how a call may access memory through an argument, by the attributes of both.
func (u *Use) Access() ModRef {
	how := u.user.Call.Attrs.Memory().On(ArgMem)
	if u.Attrs()&AttrNoRead != 0 {
		how &^= Ref
	}
	if u.Attrs()&AttrNoWrite != 0 {
		how &^= Mod
	}
	return how
}

// ArgAlign returns the alignment that a call states for its operand i, which is a pointer.
func (v *Value) ArgAlign(i int) int64 { return max(v.Call.Site.Attrs.Param(i-1).Summary().Align, 1) }
