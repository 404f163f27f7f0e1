// Package poison says, from the operations alone, when a value can be poison.
package poison

import "github.com/llopt/llopt/llirext/ssa"

// Never reports whether v is sure to be neither poison nor undef, in any part.
func Never(f *ssa.Func, v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpConst:
		return !v.Const.Undefined
	case ssa.OpParam:
		return f.ParamAttrs(v).Has(ssa.AttrNoUndef)
	case ssa.OpFreeze, ssa.OpAlloca:
		return true
	case ssa.OpLoad:
		return v.Has(ssa.MDNoUndef)
	}
	return v.Call != nil && !v.IsRepeatable() && v.Call.Result.Has(ssa.AttrNoUndef) // a merge may drop it from the others
}

// Passes reports whether v is poison if an operand is.
func Passes(v *ssa.Value) bool { return v.Op.IsBinary() || v.Op.IsCast() || v.Op == ssa.OpGEP }

// OnlyByFlags reports whether v is poison only if an operand is, or if one of its flags is broken.
func OnlyByFlags(v *ssa.Value) bool {
	if v.Op == ssa.OpShl || v.Op == ssa.OpLShr || v.Op == ssa.OpAShr {
		count, constant := v.Operand(1).Int()
		return constant && count < uint64(v.Type.Bits)
	}
	return Passes(v) && !v.Op.IsFloating() && v.Op != ssa.OpAddrSpaceCast
}

// maxDepth bounds the operations that are looked through, on either side.
const maxDepth = 2

// Implies reports whether x is poison only if y is.
func Implies(f *ssa.Func, x, y *ssa.Value) bool { return implies(f, x, y, 0) }

func implies(f *ssa.Func, x, y *ssa.Value, depth int) bool {
	if Never(f, x) || reaches(x, y, maxDepth) {
		return true
	}
	mixesLanes := x.Op == ssa.OpBitCast && x.Type.Kind == ssa.VectorType
	if depth == maxDepth || x.Flags != 0 || !OnlyByFlags(x) || mixesLanes {
		return false
	}
	for i := range x.NumOperands() {
		if !implies(f, x.Operand(i), y, depth+1) {
			return false
		}
	}
	return true
}

// reaches reports whether y is computed from x in a few steps that pass poison on.
func reaches(x, y *ssa.Value, steps int) bool {
	if x == y {
		return true
	}
	if steps == 0 || !Passes(y) || y.Type.Kind == ssa.VectorType || y.Operand(0).Type.Kind == ssa.VectorType {
		return false
	}
	for i := range y.NumOperands() {
		if reaches(x, y.Operand(i), steps-1) {
			return true
		}
	}
	return false
}
