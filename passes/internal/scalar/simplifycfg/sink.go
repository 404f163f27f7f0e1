package simplifycfg

import (
	"math/bits"
	"slices"
	"strings"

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
		if first := tails[0]; group > 1 && !first.Op.IsPure() && (differing == 0 || first.Call != nil) {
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
// They differ in few operands, which it returns.
func (p *Pass) gatherAlike(tails []*ssa.Value) (count int, differing operandSet) {
	first, most := tails[0], 1
	if first.Call != nil && first.Call.Attrs.Has(ssa.AttrNoReturn) { // it runs once at most, so only bytes count
		const fewestShared = 2
		most = max(most, int(first.Call.NumArgs)-fewestShared)
	}
	count = 1
	for i := 1; i < len(tails); i++ {
		v := tails[i]
		if !p.sameOperation(first, v) || v.AnyUser() != first.AnyUser() {
			continue
		}
		if more, ok := difference(first, v); ok && bits.OnesCount64(uint64(differing|more)) <= most {
			tails[count], tails[i] = v, tails[count]
			count, differing = count+1, differing|more
		}
	}
	return count, differing
}

// operandSet has a bit for each operand of an instruction.
type operandSet uint64

// difference returns the operands in which two instructions differ, if a phi can stand for each.
func difference(v, w *ssa.Value) (differing operandSet, ok bool) {
	for i := range v.NumOperands() {
		x, y := v.Operand(i), w.Operand(i)
		if x == y {
			continue
		}
		if i >= 64 || x.Type != y.Type || !mayVary(v, i) || !mayVary(w, i) {
			return 0, false
		}
		differing |= 1 << i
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

// canSink reports whether the last instruction before a br is unused, or is only what that edge brings a phi.
func canSink(v *ssa.Value) bool {
	if v == nil || !v.CanMove() && !v.IsLifetimeMarker() {
		return false
	}
	phi, out := v.AnyUser(), v.Block.Succs[0]
	return phi == nil || v.HasOneUse() && phi.Op == ssa.OpPhi && phi.Block == out.Block && phi.Operand(int(out.Index)) == v
}

// sink leaves one of the tails, at the top of the block that they all lead to.
func (p *Pass) sink(b *ssa.Block, tails []*ssa.Value, differing operandSet) {
	kept, result := tails[0], tails[0].AnyUser()
	for ; differing != 0; differing &= differing - 1 {
		i := bits.TrailingZeros64(uint64(differing))
		phi := p.ed.InsertPhi(b, kept.Operand(i).Type, kept)
		for _, v := range tails {
			p.ed.SetOperand(phi, int(v.Block.Succs[0].Index), v.Operand(i))
		}
		p.ed.SetOperand(kept, i, phi)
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

// shareFailures lets blocks that end in calls of one noreturn function meet, so that sinkTails can merge the calls.
// Those that it leaves become dead ends again.
func (p *Pass) shareFailures() {
	var calls []*ssa.Value
	for b := range p.ed.Blocks() {
		last := b.Term().Prev()
		if b.Term().Op == ssa.OpUnreachable && last != nil && last.Call != nil && last.Call.Callee != nil && last.Call.NumArgs > 1 {
			calls = append(calls, last)
		}
	}
	slices.SortStableFunc(calls, func(a, b *ssa.Value) int { return strings.Compare(a.Call.Callee.Name, b.Call.Callee.Name) })
	for len(calls) > 1 {
		count := 1
		for count < min(len(calls), manyEdges) && calls[count].Call.Callee == calls[0].Call.Callee {
			count++
		}
		if count > 1 {
			common := p.newBlock(calls[count-1].Block, "fail")
			p.ed.Terminate(common, ssa.OpUnreachable, nil, nil, calls[0].Next())
			for _, call := range calls[:count] {
				p.ed.Terminate(call.Block, ssa.OpBr, nil, []ssa.Target{ssa.Into(common)}, call.Next())
			}
			p.settle(common)
		}
		calls = calls[count:]
	}
}
