package inline

import (
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// expander puts one callee's body in the place of one call.
type expander struct {
	ed     *edit.Editor
	call   *ssa.Value
	callee *ssa.Func
	cloner ssa.Cloner
	meta   metadataMap
	walker pointer.Walker

	blocks  []*ssa.Block
	brought []broughtCall
	// slots are the stack slots whose lifetime is that of the inlined body, and that nothing marks yet.
	slots []*ssa.Value
	// keepsTail is set if a tail call of the callee's cannot reach the caller's stack slots either.
	keepsTail bool
	stack     *ssa.Value // the stack pointer before a callee that moves it
}

// broughtCall is the copy of one of the callee's calls.
type broughtCall struct{ call, original *ssa.Value }

// expand inlines a call, and returns the calls that this brings in. The result is valid until the next time.
func (x *expander) expand(ed *edit.Editor, call *ssa.Value, callee *program.Candidate) []broughtCall {
	x.ed, x.call, x.callee, x.keepsTail, x.stack = ed, call, callee.Body, call.Call.Tail, nil
	x.blocks, x.brought, x.slots = slices.AppendSeq(x.blocks[:0], x.callee.Blocks()), x.brought[:0], x.slots[:0]
	if x.cloner.OnNote == nil {
		x.cloner.OnNote = x.meta.adjustNote
	}
	x.cloner.Start(ed.Func, x.callee)
	x.meta.start(ed.Func, call.Loc, x.callee)
	if callee.Catches && ed.Personality == nil {
		ed.SetPersonality(x.callee.Personality)
	}
	if x.callee.GC != "" {
		ed.SetGC(x.callee.GC)
	}
	isPlain := call.Op == ssa.OpCall && !call.Call.Bundled && call.Call.Site.Tail != ssa.TailMust
	inPlace := isPlain && len(x.blocks) == 1 && x.blocks[0].Term().Op == ssa.OpRet
	if !inPlace {
		ed.KeepInEntry(call)
	}
	x.bindParameters()
	x.moveSlots()
	if callee.Dynamic {
		x.stack = x.stackIntrinsic(call, "stacksave")
	}
	if inPlace {
		x.expandInPlace()
	} else {
		x.expandBlocks()
	}
	return x.brought
}

// byValType returns the type that a byval parameter copies.
func byValType(f *ssa.Func, param *ssa.Value) *ssa.Type {
	attr, _ := f.Written.Param(param.ParamIndex()).Find("byval")
	return attr.Type
}

// canCopy reports whether the copy of a byval parameter can be made in a stack slot.
func canCopy(f *ssa.Func, param *ssa.Value) bool {
	t := byValType(f, param)
	return t != nil && t.Size >= 0 && param.Type.AddrSpace == f.Module.Layout.AllocaSpace()
}

func (x *expander) bindParameters() {
	for i, param := range x.callee.Args {
		arg := x.call.Operand(i + 1)
		if x.callee.ParamAttrs(param).Has(ssa.AttrByVal) {
			arg = x.copyByValue(param, arg)
		}
		x.cloner.Map(param, x.ed.Before(x.call).Cast(ssa.OpBitCast, arg, param.Type))
	}
}

func (x *expander) copyByValue(param, arg *ssa.Value) *ssa.Value {
	ed, t := x.ed, byValType(x.callee, param)
	align := max(x.callee.ParamAttrs(param).Align, t.MaxAlign())
	slot := ed.Before(ed.Entry().First()).For(x.call).Alloca(t, align)
	ed.SetLoc(slot, nil)
	x.startLifetime(slot)
	b := ed.Before(x.call)
	if b.MemCopy(slot, align, arg, 1, ed.Number(ed.Module.Types.I64, uint64(t.Size))) == nil {
		b.Store(b.Load(t, arg, 1), slot, align)
	}
	x.keepsTail = false
	return slot
}

// moveSlots puts the callee's fixed stack slots in the caller's entry block, where they are allocated only once.
func (x *expander) moveSlots() {
	top := x.ed.Entry().First()
	for v := range x.callee.Entry().Instructions() {
		if !x.callee.IsFixedSlot(v) {
			continue
		}
		spec, operands := v.Spec(), v.Operands()
		spec.Loc, spec.Attachments, spec.For = nil, x.meta.attachments(v.Attachments), top
		for i := range operands {
			operands[i] = x.cloner.Value(operands[i])
		}
		slot := x.ed.Insert(spec, top, operands...)
		x.ed.SetLoc(slot, nil)
		x.cloner.Map(v, slot)
		if !x.walker.Effects(v, pointer.Marks).Has(pointer.Marks) {
			x.startLifetime(slot)
		}
	}
}

// startLifetime marks where a slot comes into use, so that it can share its place in the frame.
func (x *expander) startLifetime(slot *ssa.Value) {
	if !x.ed.Attrs.Has(ssa.AttrOptNone) && slot.Elem.Stride > 0 && !slot.IsSpecialSlot() {
		x.ed.Before(x.call).Lifetime(true, slot)
		x.slots = append(x.slots, slot)
	}
}

// stackIntrinsic calls llvm.stacksave or llvm.stackrestore, by the name that the module's release has for it.
func (x *expander) stackIntrinsic(before *ssa.Value, name string, args ...*ssa.Value) *ssa.Value {
	m := x.ed.Module
	pointer := m.Types.Pointer(m.Types.I8, m.Layout.AllocaSpace())
	result, overloads := pointer, []*ssa.Type{pointer}
	if len(args) > 0 {
		result = m.Types.Void
	}
	if m.Release < ssa.ReleaseDisjoint && pointer.AddrSpace == 0 && m.Find("llvm."+name+"."+pointer.Mangled()) == nil {
		overloads = nil
	}
	return x.ed.Before(before).For(x.call).Intrinsic(name, overloads, result, ssa.AttrList{}, args...)
}

// leave does, before an instruction, what the callee's return did to the stack.
func (x *expander) leave(before *ssa.Value) {
	for _, slot := range x.slots {
		x.ed.Before(before).Lifetime(false, slot)
	}
	if x.stack != nil {
		x.stackIntrinsic(before, "stackrestore", x.stack)
	}
}

// adjust makes the copy of an instruction fit its new function.
func (x *expander) adjust(v, original *ssa.Value) {
	x.meta.adjust(v)
	if v.Call == nil {
		return
	}
	if site := v.Call.Site; site.Tail != x.tailKind(site.Tail) {
		site.Tail = x.tailKind(site.Tail)
		x.ed.SetCallSite(v, site)
	}
	if v.Op == ssa.OpCallBr {
		x.readdressTargets(v, original)
	}
	if v.Call.Intrinsic == ssa.NotIntrinsic || v.Call.Intrinsic == ssa.IntrinsicOther {
		x.brought = append(x.brought, broughtCall{v, original})
	}
}

// tailKind returns the marker that one of the callee's calls has once it is inlined.
func (x *expander) tailKind(kind ssa.TailKind) ssa.TailKind {
	switch {
	case kind != ssa.TailMay && kind != ssa.TailMust, kind == ssa.TailMust && x.call.Call.Site.Tail == ssa.TailMust:
		return kind
	case x.keepsTail:
		return ssa.TailMay
	}
	return ssa.TailNone
}

// readdressTargets makes an asm goto that is handed the addresses of its targets, as in LLVM 14, name their copies.
func (x *expander) readdressTargets(v, original *ssa.Value) {
	for i, operand := range original.Operands() {
		if !operand.IsConst(ssa.ConstBlockAddress) || operand.Const.Global != x.callee.Global {
			continue
		}
		for j, out := range original.Block.Succs {
			if x.callee.TargetOf(operand.Const) == out.Block {
				x.ed.SetOperand(v, i, x.ed.BlockAddress(v.Block.Succs[j].Block, operand.Type))
			}
		}
	}
}

// expandInPlace inlines a callee of one block, which leaves the caller's graph as it is.
func (x *expander) expandInPlace() {
	body, call := x.blocks[0], x.call
	for v := body.First(); v != body.Term(); v = v.Next() {
		if x.callee.IsFixedSlot(v) {
			x.cloner.Notes(v, call)
		} else {
			x.adjust(x.cloner.Instruction(v, call), v)
		}
	}
	x.cloner.Notes(body.Term(), call)
	x.leave(call)
	if body.Term().NumOperands() > 0 {
		x.ed.Replace(call, x.ed.Before(call).Cast(ssa.OpBitCast, x.cloner.Value(body.Term().Operand(0)), call.Type))
	}
	x.ed.Remove(call)
}

func (x *expander) expandBlocks() {
	ed, call, head := x.ed, x.call, x.call.Block
	var rest *ssa.Block
	if call.Op == ssa.OpInvoke {
		rest = ed.SplitEdge(head.Succs[0].Block, int(head.Succs[0].Index))
	} else {
		rest = ed.SplitBlock(call.Next(), "after")
	}
	x.cloner.Blocks(x.blocks, head)
	var returns []*ssa.Value
	for _, original := range x.blocks {
		for v := range original.Instructions() {
			if !x.callee.IsFixedSlot(v) {
				x.adjust(x.cloner.Value(v), v)
			}
		}
		ret := x.cloner.Value(original.Term())
		switch {
		case ret.Op != ssa.OpRet:
		case ret.MustTailCall() != nil: // it stays a ret, now of the caller
			x.leave(ret.MustTailCall())
		default:
			returns = append(returns, ret)
		}
	}
	if call.Op == ssa.OpInvoke {
		x.redirectUnwinding()
	}
	if state := bundleOf(call, deoptTag); state != nil {
		x.nestStates(state)
	}
	if funclet := funcletOf(call); funclet != nil {
		x.nestInFunclet(funclet)
	}
	results := make([]*ssa.Value, len(returns))
	for i, ret := range returns {
		x.leave(ret)
		if ret.NumOperands() > 0 {
			results[i] = ed.Before(ret).Cast(ssa.OpBitCast, ret.Operand(0), call.Type)
		}
	}
	ed.Terminate(head, ssa.OpBr, nil, []ssa.Target{ssa.Into(x.cloner.Block(x.callee.Entry()))}, call)
	for _, ret := range returns {
		ed.Terminate(ret.Block, ssa.OpBr, nil, []ssa.Target{ssa.Into(rest)}, ret)
	}
	if call.Type.Kind != ssa.VoidType {
		ed.Replace(call, x.merge(rest, results))
	}
	if call.Op == ssa.OpCall {
		ed.Remove(call)
	}
}

// merge returns the call's result in a block, whose edges bring some values in order.
func (x *expander) merge(b *ssa.Block, results []*ssa.Value) *ssa.Value {
	switch {
	case len(results) == 0 || !x.call.IsUsed():
		return x.ed.Poison(x.call.Type)
	case len(results) == 1:
		return results[0]
	}
	phi := x.ed.InsertPhi(b, x.call.Type, x.call)
	for i, result := range results {
		x.ed.SetOperand(phi, i, result)
	}
	return phi
}
