package inline

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// This file keeps a cycle of tail calls in constant stack. llc makes a jump of a call only if at most one block lies between
// it and the ret. Inlining adds a block where the callee's returns meet, which stays if the lifetime of a slot ends there.

// tailConventions promise that a tail call becomes a jump.
var tailConventions = []string{"tailcc", "swifttailcc", "ghccc"}

// mustJump reports whether v is a tail call that a program may repeat without end.
func mustJump(p *program.Program, v *ssa.Value) bool {
	if v.Call == nil || v.Call.Site.Tail != ssa.TailMay {
		return false
	}
	callee := v.Call.Callee
	return callee != nil && callee.Defined && p.Node(callee).Recursive || slices.Contains(tailConventions, v.Call.Site.Convention)
}

// losesJump reports whether inlining a call may make an ordinary call of one that must be a jump.
func losesJump(caller *ssa.Func, call *ssa.Value, callee *program.Candidate) bool {
	hasSlots := callee.Frame > 0 || caller.Entry().First().Op == ssa.OpAlloca
	return callee.NeedsTailJump && hasSlots && mayBeLast(call)
}

// mayBeLast reports whether a call may be the last thing that its function does.
func mayBeLast(call *ssa.Value) bool {
	if call.Op != ssa.OpCall {
		return false
	}
	next := afterLifetimes(call.Next())
	if next.Op == ssa.OpBr {
		next = afterLifetimes(next.Block.Succs[0].Block.FirstNonPhi())
	}
	return next.Op == ssa.OpRet && (next.NumOperands() == 0 || next.Operand(0) == call || next.Operand(0).Op == ssa.OpPhi)
}

func afterLifetimes(v *ssa.Value) *ssa.Value {
	for v.IsLifetimeMarker() || v.Op == ssa.OpBitCast { // a typed pointer is cast for its marker
		v = v.Next()
	}
	return v
}
