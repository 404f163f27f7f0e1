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
		if term := in.Block.Term(); term.Op == ssa.OpBr && in.Block != b && canSink(term.Prev()) {
			tails = append(tails, term.Prev())
		}
	}
	for len(tails) > 1 {
		group, differing := p.gatherAlike(tails)
		if group == len(b.Preds) {
			p.sink(b, tails, differing)
			return true
		}
		// Another block is not worth it for what is cheap, nor for a store that then needs its value in a register.
		if first := tails[0]; group > 1 && !first.Op.IsPure() && (differing < 0 || first.Call != nil) {
			members := tails[:group]
			common := p.adopt(p.ed.SplitPreds(b, "sink", func(from *ssa.Block) bool { return slices.Contains(members, from.Term().Prev()) }))
			p.sink(common, members, differing)
			p.settle(common)
			return true
		}
		tails = tails[group:]
	}
	return false
}

// gatherAlike moves to the front the tails that could be sunk with the first, and counts them.
// They differ in at most one operand, whose index it returns, or -1.
func (p *Pass) gatherAlike(tails []*ssa.Value) (count, differing int) {
	first := tails[0]
	count, differing = 1, -1
	for i := 1; i < len(tails); i++ {
		v := tails[i]
		if !p.sameOperation(first, v) || v.AnyUser() != first.AnyUser() {
			continue
		}
		if at, ok := difference(first, v, differing); ok {
			tails[count], tails[i] = v, tails[count]
			count, differing = count+1, at
		}
	}
	return count, differing
}

// difference returns the one operand in which two instructions differ. If known is not -1, it must be that one.
func difference(v, w *ssa.Value, known int) (at int, ok bool) {
	for i := range v.NumOperands() {
		x, y := v.Operand(i), w.Operand(i)
		if x == y {
			continue
		}
		if known >= 0 && known != i || x.Type != y.Type || !mayVary(v, i) || !mayVary(w, i) {
			return -1, false
		}
		known = i
	}
	return known, true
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

// canSink reports whether the last instruction before a br is unused, or is only what that edge brings a phi.
func canSink(v *ssa.Value) bool {
	if v == nil || !v.CanMove() && !v.IsLifetimeMarker() {
		return false
	}
	phi, out := v.AnyUser(), v.Block.Succs[0]
	return phi == nil || v.HasOneUse() && phi.Op == ssa.OpPhi && phi.Block == out.Block && phi.Operand(int(out.Index)) == v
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
