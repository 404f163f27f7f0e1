// Package divrem puts a division and the remainder of the same operands side by side, where the code generator makes one instruction of them.
//
//	q = x / y                     q = x / y; r = x % y
//	if (q > 2) use(x % y)         if (q > 2) use(r)
//
// The two trap on the same operands, so the later may move up to the one that dominates it.
package divrem

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// latest has, for each operation, the last instruction that does it and was not moved.
	latest map[operation]*ssa.Value
}

type operation struct {
	op   ssa.Op
	x, y *ssa.Value
}

func partnerOf(op ssa.Op) ssa.Op {
	switch op {
	case ssa.OpUDiv:
		return ssa.OpURem
	case ssa.OpURem:
		return ssa.OpUDiv
	case ssa.OpSDiv:
		return ssa.OpSRem
	}
	return ssa.OpSDiv
}

// Run pairs the divisions of the function that an editor has. One by a constant is a multiplication, which llc shares by itself.
func (p *Pass) Run(ed *edit.Editor) {
	p.latest = slab.Emptied(p.latest)
	for _, b := range ed.Dom().Order() {
		for v := range b.Instructions() {
			if !v.Op.IsDivision() || v.Operand(1).Const != nil || !v.Type.IsInt() {
				continue
			}
			partner := p.latest[operation{partnerOf(v.Op), v.Operand(0), v.Operand(1)}]
			if partner == nil || partner.Block == b || !ed.Dom().Dominates(partner.Block, b) {
				p.latest[operation{v.Op, v.Operand(0), v.Operand(1)}] = v
				continue
			}
			ed.Remarkf(v, "moved up to %s, which divides the same operands", partner)
			ed.ForgetLine(v)
			ed.Move(v, partner.Next())
		}
	}
}
