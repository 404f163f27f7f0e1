package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// This file says what keeps a callee out of a caller. A refusal holds everywhere. An objection gives way to
// alwaysinline: such a body may exist nowhere else, or compile only with the constants that its callers pass.

func headerRefusal(p *program.Program, f *ssa.Func) string {
	switch {
	case f.Attrs.Has(ssa.AttrNaked):
		return "it has a prologue of its own"
	case f.Attrs.Has(ssa.AttrCoroutine):
		return "it is a coroutine that is not split yet"
	case f.CallsReturnsTwice && !f.Attrs.Has(ssa.AttrReturnsTwice):
		return "control may return to it twice"
	case slices.ContainsFunc(f.Written.Params, isPreallocated):
		return "the calling convention ties a parameter to its frame"
	case f.HasAddressedBlocks() && !onlyAsmGotoNamesBlocks(p, f):
		return "the address of one of its blocks is taken"
	}
	return ""
}

// onlyAsmGotoNamesBlocks reports whether each address of a block of f is just an operand of the callbr that leads there.
func onlyAsmGotoNamesBlocks(p *program.Program, f *ssa.Func) bool {
	takesAddress := func(ref ssa.Reference) bool { return ref.To == f.Global && !ref.IsCall }
	for _, g := range p.Module.Globals {
		if g != f.Global && slices.ContainsFunc(p.Node(g).References, takesAddress) {
			return false
		}
	}
	for v := range f.Instructions() {
		for _, x := range v.Operands() {
			if x.Const == nil || x.Const.CanBeCopied() {
				continue
			}
			isTarget := func(out ssa.Edge) bool { return out.Block == f.TargetOf(x.Const) }
			if v.Op != ssa.OpCallBr || !x.IsConst(ssa.ConstBlockAddress) || !slices.ContainsFunc(v.Block.Succs, isTarget) {
				return false
			}
		}
	}
	return true
}

func isPreallocated(param *ssa.AttrSet) bool {
	_, found := param.Find("preallocated")
	return found
}

func headerObjection(f *ssa.Func) string {
	switch {
	case f.Prologue != nil:
		return "it has a prologue of its own"
	case f.Replaceable:
		return "the linker may replace it"
	case f.Attrs.Has(ssa.AttrNoInline | ssa.AttrOptNone):
		return "it is noinline"
	case f.Attrs.Has(ssa.AttrReturnsTwice):
		return "control may return to it twice"
	case slices.ContainsFunc(f.Written.Params, func(set *ssa.AttrSet) bool { return set.Has(ssa.AttrPinned) }):
		return "the calling convention ties a parameter to its frame"
	}
	return ""
}

// These intrinsics, by the start of their names, speak of the function that they stand in. Those that are
// bound to it mean nothing in another. Those that observe it then speak of the caller.
var (
	boundToFrame = []string{
		"va_start", "localescape", "icall.branch.funnel", "experimental.deoptimize", "experimental.guard",
		"experimental.convergence.", "gcroot", "call.preallocated.",
	}
	observingFrame = []string{
		"returnaddress", "addressofreturnaddress", "frameaddress", "sponentry", "experimental.stackmap",
		"eh.", "seh.", "coro.", "stackprotector", "swift.async.context.addr", "instrprof.", "pseudoprobe",
	}
)

// callsOneOf reports whether v calls an intrinsic whose name, after "llvm.", has one of some starts.
func callsOneOf(v *ssa.Value, starts []string) bool {
	if v.Call == nil || v.Call.Intrinsic == ssa.NotIntrinsic || v.Call.Intrinsic.IsArithmetic() || v.IsLifetimeMarker() {
		return false
	}
	name := strings.TrimPrefix(v.Call.Callee.Name, "llvm.")
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

// refusal says why a function that holds an instruction cannot be inlined, or returns "".
func refusal(v *ssa.Value) string {
	switch {
	case v.Op == ssa.OpIndirectBr:
		return "it has an indirect branch"
	case v.Op == ssa.OpCleanupPad && hidesWhereItUnwinds(v):
		return "it has a cleanup that never ends"
	case v.Call != nil && v.Call.Site.PassesOn:
		return "it hands on its variable arguments"
	case callsOneOf(v, boundToFrame):
		return "it calls " + v.Call.Callee.Name
	}
	return ""
}

// objection says why a function that holds an instruction had better not be inlined, or returns "".
func objection(v *ssa.Value) string {
	switch c := v.Call; {
	case v.Op.IsFuncletPad():
		return "it has funclets"
	case v.IsSpecialSlot():
		return "the calling convention ties one of its stack slots"
	case c == nil:
	case v.Op == ssa.OpCallBr:
		return "it has an asm goto"
	case c.Site.Tail == ssa.TailMust:
		return "it has a musttail call"
	case c.Attrs.Has(ssa.AttrNoDuplicate):
		return "it has a call that may not be duplicated"
	case callsOneOf(v, observingFrame) && !callsOneOf(v, []string{"eh.typeid.for"}):
		return "it calls " + c.Callee.Name
	}
	return ""
}

// obstacle says why a callee cannot be inlined at one call, or returns "".
func (p *Pass) obstacle(call *ssa.Value, callee *program.Candidate, always bool) string {
	if callee.Body == nil {
		return callee.Refusal
	}
	if !always {
		if why := p.siteObjection(call, callee); why != "" {
			return why
		}
	}
	return cmp.Or(p.siteRefusal(call, callee), p.mismatch(callee, always))
}

func (p *Pass) siteObjection(call *ssa.Value, callee *program.Candidate) string {
	switch {
	case callee.Objection != "":
		return callee.Objection
	case callee.CallsItself && (callee.Body.Global != p.ed.Global || p.ed.WantsSmall()): // the call would only be replaced by others like it
		return "it calls itself"
	case callee.MayCallItself && slices.ContainsFunc(call.Operands()[1:], isTable): // each run would unroll one more level
		return "it may call itself through a table"
	case losesJump(p.ed.Func, call, callee):
		return "its tail call might then grow the stack"
	case call.Call.Attrs.Has(ssa.AttrNoInline):
		return "the call is noinline"
	case call.Call.Bundled || call.Call.Site.Tail == ssa.TailMust:
		return "the call is musttail, or has operand bundles"
	case call.Op == ssa.OpInvoke && padOf(call).Op != ssa.OpLandingPad:
		return "the call unwinds to a funclet"
	case p.ed.Attrs.Has(ssa.AttrCoroutine):
		return "the caller is a coroutine that is not split yet"
	}
	return ""
}

// isTable reports whether a value points into a constant that may hold pointers.
func isTable(v *ssa.Value) bool {
	if !v.IsConst(ssa.ConstAddress) {
		return false
	}
	g := v.Const.Global
	return g.Constant && (g.Type.Kind != ssa.ArrayType || g.Type.Elem.Kind != ssa.IntType)
}

func (p *Pass) siteRefusal(call *ssa.Value, callee *program.Candidate) string {
	body, caller, site := callee.Body, p.ed.Func, &call.Call.Site
	isForeign := func(b ssa.Bundle) bool { return b.Tag != funcletTag && b.Tag != deoptTag }
	isByVal := func(set *ssa.AttrSet) bool { return set.Has(ssa.AttrByVal) }
	switch {
	case call.Op == ssa.OpCallBr || slices.ContainsFunc(site.Bundles, isForeign):
		return "the call is a callbr, or has operand bundles"
	case site.Tail == ssa.TailMust && (site.PassesOn || callee.HasMustTail && slices.ContainsFunc(body.Written.Params, isByVal)):
		return "the call is musttail, and hands on memory"
	case site.Convention != body.Convention || !takesOperands(call, body):
		return "the call does not agree with its header"
	case callee.Catches && (body.Personality == nil || caller.Personality != nil && caller.Personality.Global != body.Personality.Global):
		return "it has another personality"
	case callee.Catches && (body.Personality.Global == nil || !unwindsAlike(call, callee)):
		return "it unwinds in another way"
	case body.GC != "" && caller.GC != "" && body.GC != caller.GC:
		return "it has another garbage collector"
	}
	return ""
}

// takesOperands reports whether a call's arguments and result are those of a function, up to what typed pointers point to.
func takesOperands(call *ssa.Value, f *ssa.Func) bool {
	fits := func(a, b *ssa.Type) bool { return a == b || a.Kind == ssa.PointerType }
	for i, param := range f.Args {
		byValue := f.ParamAttrs(param).Has(ssa.AttrByVal)
		if !fits(param.Type, call.Operand(i+1).Type) || byValue != (call.Use(i+1).Attrs()&ssa.AttrByVal != 0) || byValue && !canCopy(f, param) {
			return false
		}
	}
	return fits(call.Type, f.Type.Elem)
}

// unwindsAlike reports whether the pads of a callee are of the kind, and the type, of those around its call.
func unwindsAlike(call *ssa.Value, callee *program.Candidate) bool {
	if call.Op != ssa.OpInvoke {
		return callee.Funclets || funcletOf(call) == nil
	}
	outer := padOf(call)
	if callee.Funclets || outer.Op != ssa.OpLandingPad {
		return callee.Funclets && outer.Op != ssa.OpLandingPad
	}
	for b := range callee.Body.Blocks() {
		if pad := b.FirstNonPhi(); pad.Op == ssa.OpLandingPad && pad.Type != outer.Type {
			return false
		}
		if term := b.Term(); term.Op == ssa.OpResume && term.Operand(0).Type != outer.Type {
			return false
		}
	}
	return true
}
