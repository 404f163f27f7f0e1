package inline

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/program"
)

// maxKept bounds the cost of a function whose body is kept for calls whose arguments might fold most of it away.
const maxKept = 6 * hotThreshold

// Summarize decides whether a function, as it is now, may be inlined anywhere, and what it costs.
// If it may, keep is called for a copy of it that will not change.
func Summarize(p *program.Program, f *ssa.Func, keep func() *ssa.Func) *program.Candidate {
	node := p.Node(f.Global)
	c := &program.Candidate{Inlined: node.Inlined, Refusal: headerRefusal(f)}
	if f.HasAddressedBlocks() {
		c.Refusal = "the address of one of its blocks is taken"
	}
	for v := range f.Instructions() {
		if c.Refusal != "" {
			break
		}
		c.Refusal = refusal(f, v)
		measure(c, f, v)
	}
	large := c.Cost > maxKept && (!hasOneCall(p, f.Global) || c.Size > maxOnlyCall)
	switch {
	case c.Refusal != "":
		return c
	case node.Calls == 0 && !node.AddressTaken:
		c.Refusal = "nothing calls it"
		return c
	case c.Work > maxWork && f.Attrs.Has(ssa.AttrAlwaysInline):
		c.Refusal = "inlining has already made it too large"
		return c
	case large && !f.Attrs.Has(ssa.AttrAlwaysInline):
		c.Refusal = "it is too large"
		return c
	}
	c.SlotSavings = make([]int, len(f.Args))
	for i, arg := range f.Args {
		if arg.Type.Kind == ssa.PointerType {
			c.SlotSavings[i], _ = slotSavings(arg, 0)
		}
	}
	c.Body = keep()
	return c
}

func headerRefusal(f *ssa.Func) string {
	switch {
	case f.Replaceable:
		return "the linker may replace it"
	case f.Attrs.Has(ssa.AttrNoInline|ssa.AttrOptNone) && !f.Attrs.Has(ssa.AttrAlwaysInline):
		return "it is noinline"
	case f.Attrs.Has(ssa.AttrNaked) || f.Prologue != nil:
		return "it has a prologue of its own"
	case f.Attrs.Has(ssa.AttrCoroutine):
		return "it is a coroutine that is not split yet"
	case f.CallsReturnsTwice || f.Attrs.Has(ssa.AttrReturnsTwice):
		return "control may return to it twice"
	case slices.ContainsFunc(f.Written.Params, func(set *ssa.AttrSet) bool { return set.Has(ssa.AttrPinned) }):
		return "the calling convention ties a parameter to its frame"
	}
	return ""
}

// frameIntrinsics speak of the function that they stand in, by the start of their names.
var frameIntrinsics = []string{
	"va_start", "localescape", "returnaddress", "addressofreturnaddress", "frameaddress", "sponentry", "icall.branch.funnel",
	"experimental.deoptimize", "experimental.guard", "experimental.convergence.", "experimental.stackmap", "gcroot",
	"eh.", "seh.", "coro.", "call.preallocated.", "stackprotector", "swift.async.context.addr", "instrprof.", "pseudoprobe",
}

// refusal says why a function that holds an instruction cannot be inlined, or returns "".
func refusal(f *ssa.Func, v *ssa.Value) string {
	switch c := v.Call; {
	case v.Op == ssa.OpIndirectBr || v.Op == ssa.OpCallBr:
		return "it has an indirect branch"
	case v.Op.IsFuncletPad():
		return "it has funclets"
	case v.IsSpecialSlot():
		return "the calling convention ties one of its stack slots"
	case c == nil:
	case c.Callee == f.Global && !f.Attrs.Has(ssa.AttrAlwaysInline): // the call would only be replaced by others like it
		return "it calls itself"
	case c.Site.Tail == ssa.TailMust:
		return "it has a musttail call"
	case c.Attrs.Has(ssa.AttrNoDuplicate):
		return "it has a call that may not be duplicated"
	case c.Intrinsic != ssa.NotIntrinsic && !c.Intrinsic.IsArithmetic() && !v.IsLifetimeMarker():
		name := strings.TrimPrefix(c.Callee.Name, "llvm.")
		if !strings.HasPrefix(name, "eh.typeid.for") && slices.ContainsFunc(frameIntrinsics, func(start string) bool { return strings.HasPrefix(name, start) }) {
			return "it calls llvm." + name
		}
	}
	return ""
}

// isFixedSlot reports whether an alloca runs once in each call of its function, and has a constant size.
func isFixedSlot(f *ssa.Func, v *ssa.Value) bool {
	return v.Op == ssa.OpAlloca && v.Block == f.Entry() && (v.NumOperands() == 0 || v.Operand(0).IsConst(ssa.ConstInt))
}

func measure(c *program.Candidate, f *ssa.Func, v *ssa.Value) {
	c.Cost += costOf(v)
	c.Size++
	switch {
	case isFixedSlot(f, v):
		count := uint64(1)
		if v.NumOperands() > 0 {
			count, _ = v.Operand(0).Int()
		}
		strides := v.Elem.Strides()
		c.Frame += min(max(slices.Max(strides[:]), 0), maxFrame+1) * int64(min(count, maxFrame+1))
	case v.Op == ssa.OpAlloca:
		c.Dynamic = true
	case v.Op == ssa.OpLandingPad || v.Op == ssa.OpResume:
		c.Catches = true
	case v.Call != nil && v.Call.Intrinsic == ssa.NotIntrinsic:
		c.PassesVectors = c.PassesVectors || holdsVector(v.Type)
		for i := 1; i < v.NumOperands(); i++ {
			c.PassesVectors = c.PassesVectors || holdsVector(v.Operand(i).Type)
		}
	}
}

// holdsVector reports whether a type is a vector, or an aggregate that might hold one.
func holdsVector(t *ssa.Type) bool {
	isPlain := func(t *ssa.Type) bool { return t.Kind != ssa.VectorType && !t.IsAggregate() }
	if t.Kind == ssa.StructType {
		return slices.ContainsFunc(t.Fields, func(field *ssa.Type) bool { return !isPlain(field) })
	}
	return !isPlain(t) && (t.Kind != ssa.ArrayType || !isPlain(t.Elem))
}

// obstacle says why a callee cannot be inlined at one call, or returns "".
func (p *Pass) obstacle(call *ssa.Value, callee *program.Candidate, always bool) string {
	body, caller, site := callee.Body, p.ed.Func, &call.Call.Site
	switch {
	case body == nil:
		return callee.Refusal
	case !always && call.Call.Attrs.Has(ssa.AttrNoInline):
		return "the call is noinline"
	case call.Call.Bundled || site.Tail == ssa.TailMust || call.Op == ssa.OpCallBr:
		return "the call is musttail, a callbr, or has operand bundles"
	case site.Convention != body.Convention || !takesOperands(call, body):
		return "the call does not agree with its header"
	case call.Op == ssa.OpInvoke && call.Block.Succs[1].Block.FirstNonPhi().Op != ssa.OpLandingPad:
		return "the call unwinds to a funclet"
	case callee.Catches && (body.Personality == nil || caller.Personality != nil && caller.Personality.Global != body.Personality.Global):
		return "it has another personality"
	case callee.Catches && (body.Personality.Global == nil || !unwindsAlike(call, body)):
		return "it unwinds in another way"
	case body.GC != caller.GC && body.GC != "":
		return "it has another garbage collector"
	case caller.Attrs.Has(ssa.AttrCoroutine) && !always:
		return "the caller is a coroutine that is not split yet"
	}
	return p.mismatch(callee, always)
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

// unwindsAlike reports whether the landing pads of a callee have the type of that which its call unwinds to.
func unwindsAlike(call *ssa.Value, callee *ssa.Func) bool {
	if call.Op != ssa.OpInvoke {
		return true
	}
	want := call.Block.Succs[1].Block.FirstNonPhi().Type
	for b := range callee.Blocks() {
		if pad := b.FirstNonPhi(); pad.Op == ssa.OpLandingPad && pad.Type != want {
			return false
		}
		if term := b.Term(); term.Op == ssa.OpResume && term.Operand(0).Type != want {
			return false
		}
	}
	return true
}
