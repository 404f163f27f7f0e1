package simplifycfg

import "github.com/llopt/llopt/llirext/ssa"

// isUnreachable reports whether entering a block is undefined behaviour.
func isUnreachable(b *ssa.Block) bool { return b.FirstNonPhi().Op == ssa.OpUnreachable }

// newDeadEnd makes a block of just an unreachable, for an edge of a terminator.
func (p *Pass) newDeadEnd(term *ssa.Value) *ssa.Block {
	b := p.newBlock(term.Block, "never")
	p.ed.Terminate(b, ssa.OpUnreachable, nil, nil, term)
	return b
}

func isUndefined(v *ssa.Value) bool { return v.IsConst(ssa.ConstUndef) || v.IsConst(ssa.ConstPoison) }

// forbiddingOperands is how many of an instruction's first operands [Pass.forbids] may hold for.
const forbiddingOperands = 2

// forbids reports whether it is undefined behaviour for an instruction to have a constant as its operand i.
func (p *Pass) forbids(v *ssa.Value, i int, x *ssa.Value) bool {
	switch {
	case v.Op == ssa.OpCondBr || v.Op == ssa.OpSwitch:
		return i == 0 && isUndefined(x)
	case v.Is(ssa.IntrinsicAssume) && i == 1:
		return x.IsZero() || isUndefined(x)
	case v.Op == ssa.OpLoad && !v.Volatile, v.Op == ssa.OpStore && i == 1 && !v.Volatile, v.Op == ssa.OpCall && i == 0:
		return isUndefined(x) || x.IsZero() && p.ed.ReservesNull(x.Type)
	}
	return false
}

// cutDeadEnd ends a block where control cannot go on, and removes the edge of an invoke that cannot be taken.
func (p *Pass) cutDeadEnd(b *ssa.Block) {
	if term := b.Term(); term.Op == ssa.OpInvoke {
		p.trimInvoke(term)
	}
	for v := b.FirstNonPhi(); v != nil; v = v.Next() {
		if v.Op.IsPure() {
			continue
		}
		for i := range min(v.NumOperands(), forbiddingOperands) {
			if x := v.Operand(i); x.Const != nil && p.forbids(v, i, x) {
				p.ed.Remarkf(v, "code removed from here on: with %s it is undefined behaviour", x)
				p.ed.MakeUnreachable(v)
				return
			}
		}
		if v.Op == ssa.OpCall && v.Call.Attrs.Has(ssa.AttrNoReturn) && v.Next().Op != ssa.OpUnreachable &&
			v.Call.Site.Tail != ssa.TailMust && !v.Is(ssa.IntrinsicGuard) {
			p.ed.Remarkf(v, "code removed after this call, which does not return")
			p.ed.MakeUnreachable(v.Next())
			return
		}
	}
}

func (p *Pass) trimInvoke(invoke *ssa.Value) {
	b := invoke.Block
	switch {
	// A funclet may also catch the faults of code that throws nothing.
	case invoke.Call.Attrs.Has(ssa.AttrNoUnwind) && b.Succs[1].Block.FirstNonPhi().Op == ssa.OpLandingPad:
		p.ed.Remarkf(invoke, "invoke made a call: it cannot unwind")
		p.ed.InvokeToCall(invoke)
	case invoke.Call.Attrs.Has(ssa.AttrNoReturn) && !isUnreachable(b.Succs[0].Block):
		nowhere := p.ed.NewBlock(b, "noreturn")
		p.ed.Terminate(nowhere, ssa.OpUnreachable, nil, nil, invoke)
		p.ed.Redirect(b, 0, nowhere, nil)
	}
}

// trimBeforeUnreachable deletes what is sure to run into the unreachable at the end of a block.
func (p *Pass) trimBeforeUnreachable(b *ssa.Block) bool {
	first := b.Term()
	for v := first.Prev(); v != nil && v.Op != ssa.OpPhi && !v.Op.IsPad() && !v.MayNotReturn(); v = v.Prev() {
		first = v
	}
	if first != b.Term() {
		p.ed.MakeUnreachable(first)
		return true
	}
	if !isUnreachable(b) {
		return false
	}
	// A conditional branch or a switch drops such an edge by itself.
	changed := false
	for i := len(b.Preds) - 1; i >= 0; i-- {
		if from := b.Preds[i].Block; from.Term().Op == ssa.OpBr {
			p.ed.MakeUnreachable(from.Term())
			p.blocks[from.ID].settled, changed = false, true
		}
	}
	return changed
}

// cutUndefinedEdge removes an edge that brings a phi a constant which the block is sure to misuse, as by loading from null.
func (p *Pass) cutUndefinedEdge(b *ssa.Block) bool {
	const window = 8
	if b.First().Op != ssa.OpPhi {
		return false
	}
	v := b.FirstNonPhi()
	for range window {
		for i := range min(v.NumOperands(), forbiddingOperands) {
			if phi := v.Operand(i); phi.Op == ssa.OpPhi && phi.Block == b && p.cutEdgesForbiddenBy(v, i) {
				return true
			}
		}
		if v == b.Term() || v.MayNotReturn() {
			break
		}
		v = v.Next()
	}
	return false
}

func (p *Pass) cutEdgesForbiddenBy(v *ssa.Value, operand int) (changed bool) {
	b, phi := v.Block, v.Operand(operand)
	for i := len(b.Preds) - 1; i >= 0; i-- {
		in := b.Preds[i]
		if x := phi.Operand(i); x.Const == nil || !p.forbids(v, operand, x) || !in.Block.Term().Op.IsBranch() {
			continue
		}
		p.ed.Redirect(in.Block, int(in.Index), p.newDeadEnd(in.Block.Term()), nil)
		p.blocks[in.Block.ID].settled, changed = false, true
	}
	return changed
}
