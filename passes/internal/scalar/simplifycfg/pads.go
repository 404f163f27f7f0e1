package simplifycfg

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// dropIdlePad turns the invokes that unwind to a block into calls, if it does nothing but unwind further.
func (p *Pass) dropIdlePad(b *ssa.Block) bool {
	pad := b.FirstNonPhi()
	if pad.Op != ssa.OpLandingPad || len(b.Preds) == 0 || pad.Next().Op != ssa.OpUnreachable && !onlyResumes(pad) {
		return false
	}
	for len(b.Preds) > 0 {
		from := b.Preds[len(b.Preds)-1].Block
		p.ed.Remarkf(from.Term(), "invoke made a call: %s has nothing to do", pad)
		p.ed.InvokeToCall(from.Term())
		p.blocks[from.ID].settled = false
	}
	return true
}

// onlyResumes reports whether a cleanup leads, without an effect on the way, to a resume of what it caught.
func onlyResumes(pad *ssa.Value) bool {
	const longest, mostSteps = 6, 48
	var buffer [longest]ssa.Edge
	path, v := buffer[:0], pad.Next()
	for steps := 0; steps < mostSteps && pad.NumOperands() == 0; steps++ {
		switch {
		case v.Op == ssa.OpResume:
			return isWhole(v.Operand(0), pad, path)
		case v.Op == ssa.OpBr && len(path) < longest:
			path = append(path, v.Block.Succs[0])
			v = v.Block.Succs[0].Block.FirstNonPhi()
		case v.Op.IsPure() || v.IsLifetimeMarker():
			v = v.Next()
		default:
			return false
		}
	}
	return false
}

// along returns what a value is at the end of a path of edges.
func along(v *ssa.Value, path []ssa.Edge) *ssa.Value {
	for _, e := range slices.Backward(path) {
		if v.Op == ssa.OpPhi && v.Block == e.Block {
			v = v.Operand(int(e.Index))
		}
	}
	return v
}

// isWhole reports whether a value, at the end of a path, is a landing pad's, or is put together again from its fields.
func isWhole(v, pad *ssa.Value, path []ssa.Edge) bool {
	v = along(v, path)
	if v == pad || v.Type != pad.Type || len(pad.Type.Fields) == 0 {
		return v == pad
	}
	for field := len(pad.Type.Fields) - 1; field >= 0; field-- {
		if v.Op != ssa.OpInsertValue || len(v.Indices) != 1 || v.Indices[0] != uint64(field) {
			return false
		}
		part := along(v.Operand(1), path)
		if part.Op != ssa.OpExtractValue || !slices.Equal(part.Indices, v.Indices) || along(part.Operand(0), path) != pad {
			return false
		}
		v = along(v.Operand(0), path)
	}
	return true
}
