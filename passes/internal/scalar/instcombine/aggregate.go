package instcombine

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// An extractvalue looks through another, and through an insertvalue of a part that holds its own.
func extractChain(p *Pass, v *ssa.Value) *ssa.Value {
	from := v.Operand(0)
	switch {
	case from.Op == ssa.OpExtractValue && from.Operand(0).Op == ssa.OpInsertValue:
		return p.builder().ExtractValue(from.Operand(0), slices.Concat(from.Indices, v.Indices)...)
	case from.Op != ssa.OpInsertValue:
		return nil
	}
	shared := min(len(v.Indices), len(from.Indices))
	switch {
	case !slices.Equal(v.Indices[:shared], from.Indices[:shared]):
		return p.setOperand(v, 0, from.Operand(0))
	case len(v.Indices) > shared:
		return p.builder().ExtractValue(from.Operand(1), v.Indices[shared:]...)
	}
	return nil
}

// An insertvalue goes if a later one of its chain overwrites it before anything looks.
func overwrittenInsert(_ *Pass, v *ssa.Value) *ssa.Value {
	const farthest = 8
	last := v
	for range farthest {
		next := onlyUser(last)
		if next == nil || next.Op != ssa.OpInsertValue || next.Operand(0) != last {
			return nil
		}
		if slices.Equal(next.Indices, v.Indices) {
			return v.Operand(0)
		}
		last = next
	}
	return nil
}
