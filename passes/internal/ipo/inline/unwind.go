package inline

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// redirectUnwinding sends each exception that leaves the inlined body to where the invoke unwinds.
func (x *expander) redirectUnwinding() {
	head, outer := x.call.Block, padOf(x.call)
	pad := outer.Block
	asInvoke := func(phi *ssa.Value) *ssa.Value { return phi.Operand(int(head.Succs[1].Index)) }
	var resumes []*ssa.Value
	for _, original := range x.blocks {
		if first := original.FirstNonPhi(); first.Op == ssa.OpLandingPad {
			x.addClauses(x.cloner.Value(first), outer)
		}
		if original.Term().Op == ssa.OpResume {
			resumes = append(resumes, x.cloner.Value(original.Term()))
		}
	}
	x.redirectFunclets(ssa.IntoWith(pad, asInvoke))
	for i := range slices.Backward(x.brought) {
		if call := x.brought[i].call; call.Op == ssa.OpCall && mayUnwind(call) && !unwindsWithin(funcletOf(x.brought[i].original)) {
			x.brought[i].call = x.ed.CallToInvoke(call, ssa.IntoWith(pad, asInvoke))
		}
	}
	if len(resumes) == 0 {
		return
	}
	handler, origins := x.splitHandler(outer)
	for _, resume := range resumes {
		input := func(phi *ssa.Value) *ssa.Value {
			if origins[phi] == outer {
				return resume.Operand(0)
			}
			return asInvoke(origins[phi])
		}
		x.ed.Terminate(resume.Block, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(handler, input)}, resume)
	}
}

// padOf returns the pad that an invoke unwinds to.
func padOf(invoke *ssa.Value) *ssa.Value { return invoke.Block.Succs[1].Block.FirstNonPhi() }

// invocable are the intrinsics that may unwind, by the start of their names. LLVM lets no other be invoked, whatever its declaration omits.
var invocable = []string{
	"experimental.gc.statepoint", "experimental.patchpoint", "coro.resume", "coro.destroy", "coro.await.suspend", "wasm.throw", "wasm.rethrow",
}

func mayUnwind(call *ssa.Value) bool {
	if callee := call.Operand(0); callee.IsConst(ssa.ConstAsm) {
		return callee.Const.AsmUnwinds()
	}
	return !call.Call.Attrs.Has(ssa.AttrNoUnwind) && (call.Call.Intrinsic == ssa.NotIntrinsic || callsOneOf(call, invocable))
}

// addClauses has an inlined landing pad also stop for what the caller's does. The unwinder
// looks at only one pad of each frame.
func (x *expander) addClauses(inner, outer *ssa.Value) {
	if outer.NumOperands() == 0 && (inner.Cleanup || !outer.Cleanup) {
		return
	}
	spec := inner.Spec()
	spec.Details = &ssa.Details{Cleanup: inner.Cleanup || outer.Cleanup}
	clauses := inner.Operands()
	for _, clause := range outer.Operands() {
		if !slices.Contains(clauses, clause) {
			clauses = append(clauses, clause)
		}
	}
	x.ed.ReplaceUses(inner, x.ed.Insert(spec, inner, clauses...))
	x.ed.Remove(inner)
}

// splitHandler makes a block of what follows a landing pad, which a resume can branch to. That gets
// a phi for the pad and for each phi before it, and origins says which.
func (x *expander) splitHandler(pad *ssa.Value) (handler *ssa.Block, origins map[*ssa.Value]*ssa.Value) {
	handler, origins = x.ed.SplitBlock(pad.Next(), "handler"), map[*ssa.Value]*ssa.Value{}
	for v := pad.Block.First(); v != pad.Block.Term(); v = v.Next() {
		phi := x.ed.InsertPhi(handler, v.Type, v)
		x.ed.ReplaceUses(v, phi)
		x.ed.SetOperand(phi, 0, v)
		origins[phi] = v
	}
	return handler, origins
}
