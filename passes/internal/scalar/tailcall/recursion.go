package tailcall

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// accumulates reports whether an operation may be regrouped, so that it runs before the call and not after it.
func accumulates(v *ssa.Value) bool {
	return v.Op.IsCommutative() && v.Type.IsInt()
}

// isRecursive reports whether a call is sure to run this very function, on arguments that phis can carry.
func (p *Pass) isRecursive(call *ssa.Value) bool {
	self := p.ed.Global
	if call.Call.Callee != self || self.Replaceable || self.Type.Variadic || call.Call.Site.Convention != self.Convention || call.Call.Fixed {
		return false
	}
	for i, param := range p.ed.Args {
		if !param.Type.CanBePhi() || param.Type != call.Operand(i+1).Type || p.ed.ParamAttrs(param).Has(ssa.AttrByVal|ssa.AttrPinned) {
			return false
		}
	}
	return true
}

// canLoop reports whether the body may run again in the same frame.
func (p *Pass) canLoop() bool {
	for v := range p.ed.Instructions() {
		needsNewFrame := v.Op == ssa.OpAlloca && (!p.ed.IsFixedSlot(v) || v.IsSpecialSlot())
		mustStay := v.Call != nil && (v.Call.Site.Tail == ssa.TailMust || v.Is(ssa.IntrinsicGuard) || v.Call.Attrs.Has(ssa.AttrConvergent))
		if needsNewFrame || mustStay {
			return false
		}
	}
	return true
}

// passesResultOn reports whether all that the function does with a call's result is to return it.
func passesResultOn(s site) bool {
	result, _ := returned(s.call.Block)
	return result == nil && !s.call.IsUsed() || s.combine != nil || result == s.call && s.call.HasOneUse()
}

// makeLoop turns recursive calls into branches to the top of the function.
func (p *Pass) makeLoop(sites []site) {
	var combine *ssa.Value // all sites must agree on the operation
	sites = slices.DeleteFunc(sites, func(s site) bool {
		if !passesResultOn(s) || s.combine != nil && combine != nil && s.combine.Op != combine.Op {
			p.mark(s)
			return true
		}
		if s.combine != nil {
			combine = s.combine
		}
		return false
	})
	if len(sites) == 0 || p.observed || !p.canLoop() {
		for _, s := range sites {
			p.mark(s)
		}
		return
	}
	head := p.openHead()
	var total *ssa.Value
	if combine != nil {
		total = p.ed.InsertPhi(head, combine.Type, combine)
		p.ed.SetOperand(total, 0, p.identity(combine))
	}
	for _, s := range sites {
		p.closeLoop(s, head, total)
	}
	p.ed.RemoveUnreachable()
	for b := range p.ed.Blocks() {
		if ret := b.Term(); total != nil && ret.Op == ssa.OpRet {
			p.ed.SetOperand(ret, 0, p.ed.Before(ret).Binary(combine.Op, 0, total, ret.Operand(0)))
		}
	}
	p.ed.NoteChange()
}

func (p *Pass) identity(v *ssa.Value) *ssa.Value {
	switch v.Op {
	case ssa.OpMul:
		return p.ed.Number(v.Type, 1)
	case ssa.OpAnd:
		return p.ed.AllOnes(v.Type)
	}
	return p.ed.Zero(v.Type)
}

// openHead leaves only the stack slots in the entry, and returns the block that follows with a phi for each parameter.
func (p *Pass) openHead() *ssa.Block {
	entry := p.ed.Entry()
	head := p.ed.SplitBlock(entry.First(), "recurse")
	for v := range head.Instructions() {
		if v.Op == ssa.OpAlloca {
			p.ed.Move(v, entry.Term())
		}
	}
	for _, param := range p.ed.Args {
		phi := p.ed.InsertPhi(head, param.Type, head.Term())
		p.ed.ReplaceUses(param, phi)
		p.ed.SetOperand(phi, 0, param)
	}
	p.followInDebugInfo()
	return head
}

// followInDebugInfo makes the debug records that name a parameter name its phi.
func (p *Pass) followInDebugInfo() {
	if !p.ed.HasDebugRecords() {
		return
	}
	for v := range p.ed.Instructions() {
		for note := range v.Notes() {
			for operand := range note.Values() {
				if x := operand.Current().Value; x != nil && x.Op == ssa.OpParam && v.Block != p.ed.Entry() {
					*operand = ssa.WeakUse{Value: x.AnyUser()}
				}
			}
		}
	}
}

// closeLoop replaces a call, and the way from it to its ret, by a branch to the head.
func (p *Pass) closeLoop(s site, head *ssa.Block, total *ssa.Value) {
	p.ed.Remarkf(s.call, "recursion turned into a loop")
	b, sum := s.call.Block, total
	if s.combine != nil {
		other := s.combine.Operand(0)
		if other == s.call {
			other = s.combine.Operand(1)
		}
		sum = p.ed.Before(s.combine).Binary(s.combine.Op, 0, total, other)
	}
	next := len(p.ed.Args) // the phis are in the reverse order of the parameters, after the total
	input := func(phi *ssa.Value) *ssa.Value {
		if phi == total {
			return sum
		}
		next--
		return s.call.Operand(next + 1)
	}
	p.ed.Terminate(b, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(head, input)}, s.call)
	if s.combine != nil {
		p.ed.Remove(s.combine)
	}
	p.ed.Remove(s.call)
}
