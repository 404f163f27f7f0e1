package inline

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// maxKept bounds the cost of a function whose body is kept for calls whose arguments might fold most of it away.
const maxKept = 6 * hotThreshold

// Summarize decides whether a function, as it is now, may be inlined anywhere, and what it costs.
// If it may, keep is called for a copy of it that will not change.
func Summarize(p *program.Program, f *ssa.Func, analyses program.Analyses, keep func() *ssa.Func) *program.Candidate {
	node, machine := p.Node(f.Global), target.Of(f)
	forced := f.Attrs.Has(ssa.AttrAlwaysInline) || node.AlwaysInlined
	c := &program.Candidate{Inlined: node.Inlined, Refusal: headerRefusal(p, f), Objection: headerObjection(f)}
	for v := range f.Instructions() {
		if c.Refusal != "" || c.Objection != "" && !forced {
			break
		}
		c.Refusal, c.Objection = refusal(v), cmp.Or(c.Objection, objection(v))
		c.Cost += machine.Size(v)
		c.NeedsTailJump = c.NeedsTailJump || mustJump(p, v)
		measure(c, f, v, node.AddressTaken)
	}
	if c.Cost > maxKept && (!hasOneCall(p, f.Global) || c.Size > maxOnlyCall) {
		c.Objection = cmp.Or(c.Objection, "it is too large")
	}
	switch {
	case c.Refusal != "":
	case c.Objection != "" && !forced:
		c.Refusal = c.Objection
	case node.Calls == 0 && !node.AddressTaken:
		c.Refusal = "nothing calls it"
	case c.Work > maxWork && forced:
		c.Refusal = "inlining has already made it too large"
	default:
		var walker pointer.Walker
		c.SlotSavings = make([]int, len(f.Args))
		for i, arg := range f.Args {
			if arg.Type.Kind == ssa.PointerType {
				c.SlotSavings[i] = slotSavings(&walker, arg)
			}
		}
		c.Body = keep()
		if f.Entry() != f.LastBlock() {
			noteLoops(c, f, analyses.Dom())
		}
	}
	return c
}

// maxKernelBlocks bounds the blocks of a loop that the late passes are likely to take.
const maxKernelBlocks = 2

// noteLoops adds the loops of f to its candidate, whose body has the same blocks in the same order.
func noteLoops(c *program.Candidate, f *ssa.Func, dom *cfg.Tree) {
	c.Loops = len(dom.Loops()) // which also fills in the blocks of each
	kept := c.Body.Entry()
	for b := range f.Blocks() {
		loop := dom.Loop(b)
		if loop != nil && loop.Header == b && len(loop.Blocks) <= maxKernelBlocks && loops.IsKernel(loop) {
			c.Kernels = append(c.Kernels, kept)
		}
		kept = kept.Next()
	}
}

// ofOneProcessor are the intrinsics, by the start of their names, that may need a feature of [target.Target.IsClangsDefault].
var ofOneProcessor = []string{"aarch64.", "arm.", "ptrauth.", "wasm."}

// measure adds what an instruction tells about its function to the candidate.
func measure(c *program.Candidate, f *ssa.Func, v *ssa.Value, addressTaken bool) {
	c.Size++
	c.CallsItself = c.CallsItself || v.Call != nil && v.Call.Callee == f.Global
	c.HasMustTail = c.HasMustTail || v.Call != nil && v.Call.Site.Tail == ssa.TailMust
	c.NamesProcessor = c.NamesProcessor || v.Call != nil && v.Operand(0).IsConst(ssa.ConstAsm) || callsOneOf(v, ofOneProcessor)
	switch {
	case f.IsFixedSlot(v):
		count := uint64(1)
		if v.NumOperands() > 0 {
			count, _ = v.Operand(0).Int()
		}
		strides := v.Elem.Strides()
		const tooLarge = maxFrame + 1 // the product of two such cannot overflow
		stride := max(slices.Max(strides[:]), 0)
		c.Frame += min(stride, tooLarge) * int64(min(count, tooLarge))
	case v.Op == ssa.OpAlloca:
		c.Dynamic = true
	case v.Op == ssa.OpLandingPad || v.Op == ssa.OpResume:
		c.Catches = true
	case v.Op.IsFuncletPad():
		c.Catches, c.Funclets = true, true
	case v.Call != nil && v.Call.Intrinsic == ssa.NotIntrinsic:
		c.MayCallItself = c.MayCallItself || addressTaken && v.Operand(0).Const == nil && v.Signature(f.Module.Types) == f.Type
		c.PassesVectors = c.PassesVectors || holdsVector(v.Type)
		for i := 1; i < v.NumOperands(); i++ {
			c.PassesVectors = c.PassesVectors || holdsVector(v.Operand(i).Type)
		}
	}
}

// holdsVector reports whether a type is, or might hold, a vector so wide that how it is passed depends on the target's features.
func holdsVector(t *ssa.Type) bool {
	const baselineBits = 128
	isPlain := func(t *ssa.Type) bool {
		return !t.IsAggregate() && (t.Kind != ssa.VectorType || !t.Scalable && t.Bits <= baselineBits)
	}
	if t.Kind == ssa.StructType {
		return slices.ContainsFunc(t.Fields, func(field *ssa.Type) bool { return !isPlain(field) })
	}
	return !isPlain(t) && (t.Kind != ssa.ArrayType || !isPlain(t.Elem))
}
