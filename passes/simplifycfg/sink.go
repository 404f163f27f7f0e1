package simplifycfg

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// sinkTails moves to b the instruction with which all of its predecessors end, if that takes at most one new phi.
// Where only some of them end alike, those first get a block of their own to meet in.
//
//	l: store 1, %p; br %join
//	r: store 2, %p; br %join                join: %x = phi [1, %l], [2, %r]; store %x, %p
func (p *Pass) sinkTails(b *ssa.Block) bool {
	if len(b.Preds) < 2 || len(b.Preds) > manyEdges || p.blocks[b.ID].header {
		return false
	}
	var buffer [manyEdges]*ssa.Value
	tails := buffer[:0]
	for _, in := range b.Preds {
		if term := in.Block.Term(); term.Op == ssa.OpBr && in.Block != b {
			tails = append(tails, term.Prev())
		}
	}
	if len(tails) < 2 || slices.Contains(tails, nil) {
		return false
	}
	differing, ok := p.alike(tails)
	if !ok || !feedOnePhi(tails) {
		return false
	}
	if len(tails) == len(b.Preds) {
		p.sink(b, tails, differing)
		return true
	}
	// What is cheap and pure is not worth another block.
	if tails[0].Op.IsPure() || b.FirstNonPhi().Op.IsPad() {
		return false
	}
	common := p.adopt(p.ed.SplitPreds(b, "sink", func(from *ssa.Block) bool { return from.Term().Op == ssa.OpBr }))
	p.sink(common, tails, differing)
	p.settle(common)
	return true
}

// alike reports whether some instructions do the same to the same operands, but for one, whose index it returns, or -1.
func (p *Pass) alike(tails []*ssa.Value) (differing int, ok bool) {
	first := tails[0]
	differing = -1
	for _, v := range tails {
		if !p.sameOperation(first, v) || !v.CanMove() && !v.IsLifetimeMarker() {
			return -1, false
		}
		for i := range v.NumOperands() {
			x, y := first.Operand(i), v.Operand(i)
			if x == y {
				continue
			}
			if differing >= 0 && differing != i || x.Type != y.Type || !mayVary(first, i) || !mayVary(v, i) {
				return -1, false
			}
			differing = i
		}
	}
	return differing, true
}

// mayVary reports whether a phi may take the place of an operand, and would not make the instruction much dearer.
func mayVary(v *ssa.Value, i int) bool {
	x := v.Operand(i)
	switch {
	case !x.Type.CanBePhi() || x.Op == ssa.OpAlloca || x.Const != nil && x.Const.Traps || v.Use(i).Attrs()&ssa.AttrPinned != 0:
		return false
	case v.Call != nil:
		return i > 0 && v.Call.Intrinsic == ssa.NotIntrinsic && !v.Operand(0).IsConst(ssa.ConstAsm)
	case v.Op == ssa.OpLoad || v.Op == ssa.OpStore && i == 1: // the address would no longer fold into the access
		return false
	}
	return x.Const == nil || v.Op == ssa.OpStore
}

// feedOnePhi reports whether no tail is used, or each is the input of the same phi and nothing else.
func feedOnePhi(tails []*ssa.Value) bool {
	phi := tails[0].AnyUser()
	for _, v := range tails {
		if v.AnyUser() != phi || phi != nil && (phi.Op != ssa.OpPhi || !v.HasOneUse() || phi.Block != v.Block.Succs[0].Block ||
			phi.Operand(int(v.Block.Succs[0].Index)) != v) {
			return false
		}
	}
	return true
}

// sink leaves one of the tails, at the top of the block that they all lead to.
func (p *Pass) sink(b *ssa.Block, tails []*ssa.Value, differing int) {
	kept, result := tails[0], tails[0].AnyUser()
	if differing >= 0 {
		phi := p.ed.InsertPhi(b, kept.Operand(differing).Type, kept)
		for _, v := range tails {
			p.ed.SetOperand(phi, int(v.Block.Succs[0].Index), v.Operand(differing))
		}
		p.ed.SetOperand(kept, differing, phi)
	}
	p.ed.Move(kept, b.FirstNonPhi())
	p.ed.HideFromDebugInfo(kept)
	if result != nil {
		p.ed.ReplaceUses(result, kept)
		p.ed.Remove(result)
	}
	for _, v := range tails[1:] {
		p.ed.Removal(v, "%s does the same after the ways meet", kept)
		p.ed.Merge(kept, v, true)
		p.ed.Remove(v)
	}
	p.ed.NoteChange()
}
